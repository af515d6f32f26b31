// Searching sorted numbers with no branch on the data, which the processor could not predict.
#pragma once

#include <cstddef>
#include <span>

namespace moot {

/// For each of N values, how many of the sorted ones lie below it. There must be some.
template <std::size_t N>
[[gnu::always_inline]] inline void count_below(std::span<const double> sorted,
                                               const double (&values)[N],
                                               std::size_t (&counts)[N]) {
  for (std::size_t& count : counts) count = 0;
  for (std::size_t left = sorted.size(); left > 1; left -= left / 2) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < N; ++i)
      counts[i] +=
          (left / 2) & -static_cast<std::size_t>(sorted[counts[i] + left / 2 - 1] < values[i]);
  }
  for (std::size_t i = 0; i < N; ++i) counts[i] += sorted[counts[i]] < values[i] ? 1 : 0;
}

inline std::size_t count_below(std::span<const double> sorted, double value) {
  std::size_t count[1] = {};
  if (!sorted.empty()) count_below(sorted, {value}, count);
  return count[0];
}

}  // namespace moot
