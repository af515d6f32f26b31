#include "base/median.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace moot {
namespace {

/// Reorders the values. `place` is that of the upper middle; with `even` the lower one counts too.
double middle_of(std::vector<double>& values, std::size_t place, bool even) {
  const auto upper = values.begin() + place;
  std::nth_element(values.begin(), upper, values.end());
  return even ? std::midpoint(*std::max_element(values.begin(), upper), *upper) : *upper;
}

}  // namespace

/// Selection mispredicts a branch on every other value. So, as in Floyd and Rivest (1975), a sample
/// brackets the middle, and one pass with no branch keeps only what lies in the bracket.
double median(std::span<const double> values) {
  constexpr std::size_t samples = 127;
  constexpr std::size_t margin = 14;
  const std::size_t count = values.size();
  const bool even = count % 2 == 0;
  std::vector<double> kept(count);
  if (count > 8 * samples) {
    double sample[samples];
    for (std::size_t s = 0; s < samples; ++s) sample[s] = values[s * count / samples];
    std::ranges::sort(sample);
    const double low = sample[samples / 2 - margin];
    const double high = sample[samples / 2 + margin];
    std::size_t below = 0;
    std::size_t reached = 0;
    for (const double value : values) {
      kept[reached - below] = value;
      below += value < low ? 1 : 0;
      reached += value <= high ? 1 : 0;
    }
    if (below < count / 2 && count / 2 < reached) {
      kept.resize(reached - below);
      return middle_of(kept, count / 2 - below, even);
    }
  }
  std::ranges::copy(values, kept.begin());
  return middle_of(kept, count / 2, even);
}

}  // namespace moot
