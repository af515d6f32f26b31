// Finding the few cells that would flatten the rest of a column.
//
// One fill value such as 9999999 sets the mean and the deviation of its column, and all other cells
// then scale to nearly the same number. A heavy tail is no such case: its large values run on from
// the smaller ones. So cells count as extreme only if a wide gap parts them from all others, and if
// they hold nearly all of the column's variance.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

namespace moot {

/// The distance from the median within which all ordinary cells lie; empty if no cell is extreme.
inline std::optional<double> ordinary_reach(std::span<const double> values, double median) {
  constexpr double least_gap = 20;
  constexpr double least_variance_ratio = 15;
  // At most one cell in five is extreme, among those that differ from the median.
  constexpr std::size_t ordinary_per_extreme = 4;
  // Halved, so that it cannot overflow.
  const auto distance = [&](double value) { return std::abs(value / 2 - median / 2); };

  double farthest = 0;
  for (const double value : values) farthest = std::max(farthest, distance(value));
  std::size_t far = 0;
  std::size_t differing = 0;
  for (const double value : values) {
    far += distance(value) > farthest / least_gap ? 1 : 0;
    differing += value != median ? 1 : 0;
  }
  const std::size_t most = differing / (1 + ordinary_per_extreme);
  if (far == 0 || far > most) return std::nullopt;

  std::vector<double> distances;
  distances.reserve(values.size());
  for (const double value : values) distances.push_back(distance(value));
  std::ranges::partial_sort(distances, distances.begin() + most + 1, std::greater());
  for (std::size_t count = most; count > 0; --count) {
    const double reach = distances[count];
    if (reach == 0 || distances[count - 1] / least_gap < reach) continue;
    double squares[2] = {};
    for (std::size_t i = 0; i < distances.size(); ++i)
      squares[i < count ? 1 : 0] += std::pow(distances[i] / reach, 2);
    if (squares[1] >= least_variance_ratio * squares[0]) return 2 * reach;
  }
  return std::nullopt;
}

}  // namespace moot
