#include "study/studies/boundaries.hpp"

#include <algorithm>
#include <cmath>

#include "moot/sdk/matrix.hpp"
#include "study/studies/diagnostics.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

void extend_runs(std::vector<std::int32_t>& runs, std::int32_t value) {
  if (runs.empty() || runs[runs.size() - 2] != value) runs.insert(runs.end(), {value, 0});
  ++runs.back();
}

/// Takes the sample and the area around it. False if that is no area.
bool frame_points(Boundaries& map, const Rows& rows, std::span<const std::int32_t> labels) {
  const std::size_t sample = std::min<std::size_t>(rows.count, 300);
  for (std::size_t i = 0; i < sample; ++i) {
    const std::size_t r = i * rows.count / sample;
    const double* row = rows.values + 2 * r;
    if (!std::isfinite(row[0]) || !std::isfinite(row[1])) continue;
    map.points.push_back({row[0], row[1], static_cast<double>(labels[r])});
  }
  if (map.points.empty()) return false;
  for (std::size_t f = 0; f < 2; ++f) {
    const auto [low, high] =
        std::ranges::minmax(map.points, {}, [&](const auto& point) { return point[f]; });
    const double margin = (high[f] - low[f]) / 20;
    map.low[f] = low[f] - margin;
    map.high[f] = high[f] + margin;
    if (!std::isnormal(map.high[f] - map.low[f])) return false;
  }
  return true;
}

}  // namespace

Boundaries map_boundaries(const Model& model, const Rows& rows,
                          std::span<const std::int32_t> labels, const BestClass& best) {
  constexpr std::size_t side = 96;
  const std::vector<Schema::Input>& inputs = model.schema().inputs;
  // A column that a member claims, such as a probability, cannot take any value.
  if (inputs.size() != 2 || team_of(model).encoder.columns.feature_columns() != 2 ||
      inputs[0].type != ColumnType::number || inputs[1].type != ColumnType::number) {
    return {};
  }
  Boundaries map{side, {inputs[0].name, inputs[1].name}};
  if (!frame_points(map, rows, labels)) return {};
  const auto centre = [&](std::size_t feature, std::size_t cell) {
    return std::lerp(map.low[feature], map.high[feature], (cell + 0.5) / side);
  };

  const std::size_t classes = model.classes().size();
  const std::size_t members = model.members();
  map.members.resize(std::min(members, Boundaries::most_members));
  std::vector<double> line(2 * side);
  std::vector<double> probabilities(side * classes);
  std::vector<std::int32_t> votes(side * members);
  for (std::size_t y = 0; y < side; ++y) {
    for (std::size_t x = 0; x < side; ++x) {
      line[2 * x] = centre(0, x);
      line[2 * x + 1] = centre(1, y);
    }
    model.predict({side, line.data()}, {probabilities.data(), votes.data()});
    for (std::size_t x = 0; x < side; ++x) {
      const std::span<const std::int32_t> cell(&votes[x * members], members);
      extend_runs(map.system,
                  argmax(std::span<const double>(&probabilities[x * classes], classes)));
      if (best) extend_runs(map.bayes, best({&line[2 * x], 2}));
      extend_runs(map.disputed, consensus_of(cell, classes).disputed() ? 1 : 0);
      for (std::size_t m = 0; m < map.members.size(); ++m) extend_runs(map.members[m], cell[m]);
    }
  }
  return map;
}

}  // namespace moot
