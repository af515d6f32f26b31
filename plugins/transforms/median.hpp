// The median of a column. std::nth_element mispredicts a branch on every other value, which made it
// a twenty-fifth of a whole comparison of QDA systems. So, as in Floyd and Rivest (1975), a sample
// brackets the middle, and one pass with no branch keeps only what lies in the bracket.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace moot {

/// There must be a value, and none may be NaN.
inline double median_of(std::span<const double> values) {
  constexpr std::size_t samples = 127;
  constexpr std::size_t margin = 14;
  const std::size_t count = values.size();
  std::vector<double> kept(count);
  std::size_t below = 0;
  std::size_t reached = 0;
  if (count > 8 * samples) {
    double sample[samples];
    for (std::size_t s = 0; s < samples; ++s) sample[s] = values[s * count / samples];
    std::ranges::sort(sample);
    const double low = sample[samples / 2 - margin];
    const double high = sample[samples / 2 + margin];
    for (const double value : values) {
      kept[reached - below] = value;
      below += value < low ? 1 : 0;
      reached += value <= high ? 1 : 0;
    }
  }
  if (below < count / 2 && count / 2 < reached) {
    kept.resize(reached - below);
  } else {
    kept.assign(values.begin(), values.end());
    below = 0;
  }
  const auto upper = kept.begin() + (count / 2 - below);
  std::nth_element(kept.begin(), upper, kept.end());
  return count % 2 == 1 ? *upper : std::midpoint(*std::max_element(kept.begin(), upper), *upper);
}

}  // namespace moot
