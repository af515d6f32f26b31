// Sorting rows by the rank of a feature.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

namespace moot {

/// Sorts by the upper 32 bits, which are below `range`; the lower bits must start out ascending.
/// Returns `keys` or `spare`, whichever holds the result.
inline std::uint64_t* sort_by_upper_half(std::uint64_t* keys, std::uint64_t* spare,
                                         std::size_t count, std::uint32_t range) {
  if (count <= 24) {
    // Each key's place is the number of smaller ones: more work than insertion, but no branches.
    for (std::size_t i = 0; i < count; ++i) {
      std::size_t place = 0;
      for (std::size_t j = 0; j < count; ++j) place += keys[j] < keys[i] ? 1 : 0;
      spare[place] = keys[i];
    }
    return spare;
  }
  constexpr unsigned widest_digit = 11;
  const unsigned bits = std::bit_width(range - 1);
  const unsigned most = std::min<unsigned>(std::bit_width(count) + 1, widest_digit);
  const unsigned passes = (bits + most - 1) / most;
  const unsigned digit = (bits + passes - 1) / passes;
  const std::uint64_t mask = (1U << digit) - 1;
  std::uint32_t starts[1U << widest_digit];
  for (unsigned shift = 32; shift < 32 + bits; shift += digit) {
    std::fill_n(starts, mask + 1, 0);
    for (std::size_t i = 0; i < count; ++i) ++starts[keys[i] >> shift & mask];
    for (std::uint32_t i = 0, total = 0; i <= mask; ++i) total += std::exchange(starts[i], total);
    for (std::size_t i = 0; i < count; ++i) spare[starts[keys[i] >> shift & mask]++] = keys[i];
    std::swap(keys, spare);
  }
  return keys;
}

}  // namespace moot
