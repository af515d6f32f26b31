// What only transforms must do.
#include <map>

#include "authoring/conformance/answers.hpp"
#include "authoring/conformance/checks.hpp"
#include "core/base/fail.hpp"
#include "system/model/model_parts.hpp"

namespace moot::conformance {

/// One training row gets another label, in turn for several rows. Its own outputs must not move,
/// or a classifier would learn from them what new rows cannot show. Which outputs there are may
/// depend on the labels, so those that both fits have are compared.
void check_own_label(const Harness& harness) {
  constexpr std::size_t rows_tried = 8;
  const Dataset& data = harness.sample.training;
  const Model model = harness.fit(data);
  const Team& team = team_of(model);
  const MemberPlan& plan = team.learners()[0]->plan();
  const RowNumbers rows = first_rows(data.rows());
  TrainingSet set(team.context(), WeightedRows::of(data, {}), BoundRows(data, model.schema()));
  set.apply_frames();

  const std::size_t frame = plan.frame;
  const std::vector<ColumnInfo>& columns = team.encoder.columns_of(frame);
  const auto outputs_for = [&](std::size_t row, const std::vector<std::int32_t>& labels) {
    Preparation alone(plan.transforms.steps().first(1), team.context().instance_setup(),
                      harness.seed, columns, first_rows(columns.size()));
    SparseStore store;
    const std::vector<double> cells =
        alone.fit(set.frame(frame), {0, rows.size()}, labels, {}, set.weights_of(rows), store);
    std::map<std::string, double> outputs;
    for (std::size_t c = 0; c < alone.width(); ++c) {
      const ColumnInfo& column = alone.columns()[c];
      const double cell = cells[row * alone.width() + c];
      if (!column.is_sparse()) outputs[column.name] = cell;
      const SparseCell features = SparseCell::in(column.is_sparse() ? cell : 0);
      for (std::size_t i = 0; i < features.size(); ++i)
        outputs[fmt::format("{} {}", column.name, features.indices[i])] += features.values[i];
    }
    return outputs;
  };
  for (std::size_t row = 0; row < std::min(rows_tried, rows.size()); ++row) {
    std::vector<std::int32_t> changed = set.labels();
    changed[row] = (changed[row] + 1) % static_cast<std::int32_t>(team.classes.size());
    const std::map<std::string, double> later = outputs_for(row, changed);
    std::vector<double> before;
    std::vector<double> after;
    for (const auto& [name, value] : outputs_for(row, set.labels())) {
      if (!later.contains(name)) continue;
      before.push_back(value);
      after.push_back(later.at(name));
    }
    require_same(before, after, "an output for a training row",
                 "once that row has another label; give it apply_training()", 1e-9);
  }
}

}  // namespace moot::conformance
