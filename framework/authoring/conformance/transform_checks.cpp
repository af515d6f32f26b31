// What only transforms must do.
#include "authoring/conformance/answers.hpp"
#include "authoring/conformance/checks.hpp"
#include "core/base/fail.hpp"
#include "system/model/model_parts.hpp"

namespace moot::conformance {

/// One training row gets another label, in turn for several rows. Its own outputs must not move,
/// or a classifier would learn from them what new rows cannot show.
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
    const std::vector<double> cells =
        alone.fit(set.frame(frame), {0, rows.size()}, labels, {}, set.weights_of(rows));
    return std::vector(cells.begin() + row * alone.width(),
                       cells.begin() + (row + 1) * alone.width());
  };
  for (std::size_t row = 0; row < std::min(rows_tried, rows.size()); ++row) {
    std::vector<std::int32_t> changed = set.labels();
    changed[row] = (changed[row] + 1) % static_cast<std::int32_t>(team.classes.size());
    require_same(outputs_for(row, set.labels()), outputs_for(row, changed),
                 "an output for a training row",
                 "once that row has another label; give it apply_training()", 1e-9);
  }
}

}  // namespace moot::conformance
