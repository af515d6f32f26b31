// Putting candidates in order.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

namespace moot {

struct Ranked {
  double distance;
  std::uint32_t age;
  bool operator<(const Ranked& other) const {
    return distance < other.distance || (distance == other.distance && age < other.age);
  }
};

/// Brings the k least to the front, in order. Comparing a few dozen at random costs more in missed
/// branches than counting, for each, how many have a smaller upper half of their distance.
inline void sort_nearest(std::span<Ranked> items, std::size_t k) {
  constexpr std::size_t few = 96;
  constexpr std::size_t together = 16;
  const std::size_t count = items.size();
  if (count > few) return std::partial_sort(items.begin(), items.begin() + k, items.end());

  Ranked given[few];
  std::int32_t keys[few] = {};
  for (std::size_t i = 0; i < count; ++i) {
    given[i] = items[i];
    keys[i] = static_cast<std::int32_t>(std::bit_cast<std::uint64_t>(items[i].distance) >> 32);
  }
  std::uint8_t taken[few] = {};
  for (std::size_t first = 0; first < count; first += together) {
    std::int32_t below[together] = {};
    for (std::size_t j = 0; j < count; ++j) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < together; ++i) below[i] += keys[j] < keys[first + i] ? 1 : 0;
    }
    for (std::size_t i = 0; i < std::min(together, count - first); ++i) {
      items[below[i] + taken[below[i]]++] = given[first + i];
    }
  }
  // Only those with the same key can still be out of order.
  for (std::size_t i = 1; i < count; ++i) {
    for (std::size_t j = i; j > 0 && items[j] < items[j - 1]; --j)
      std::swap(items[j], items[j - 1]);
  }
}

}  // namespace moot
