// What only transforms must do.
#include "base/fail.hpp"
#include "conformance/answers.hpp"
#include "conformance/checks.hpp"
#include "model/model_state.hpp"

namespace moot::conformance {

/// One training row gets another label, in turn for several rows. Its own outputs must not move,
/// or a classifier would learn from them what new rows cannot show.
void check_own_label(const Harness& harness) {
  constexpr std::size_t rows_tried = 8;
  const Dataset& data = harness.sample.training;
  const Model model = harness.fit(data);
  const Team& team = *model.state().team;
  const TeamEntry& entry = team.spec().team[0];
  const RowNumbers rows = first_rows(data.rows());
  TrainingSet set(team, data, rows, BoundRows(data, team.schema));
  for (const Team::SharedPreparation& shared : team.preparations) set.apply_frame(*shared.fitted);

  const std::size_t frame = team.frame_of(entry);
  const std::vector<ColumnInfo>& columns = team.columns_of(frame);
  const auto outputs_for = [&](std::size_t row, const std::vector<std::int32_t>& labels) {
    Preparation alone({entry.own_transforms.data(), 1}, team.instance_setup(), harness.seed,
                      columns, first_rows(columns.size()));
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
