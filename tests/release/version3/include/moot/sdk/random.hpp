// Random numbers that are the same with every compiler and standard library.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>

namespace moot {

/// SplitMix64 (Steele, Lea and Flood, 2014). Derive a generator from what it is for, as in
/// Random(seed, step), and results will not depend on the order of calls.
class Random {
 public:
  template <class... Keys>
  explicit Random(std::uint64_t seed, Keys... keys) : state_(mixed(seed + increment)) {
    ((state_ = mixed(state_ + increment * (static_cast<std::uint64_t>(keys) + 1))), ...);
  }

  std::uint64_t next() { return mixed(state_ += increment); }
  /// In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  /// In [0, bound), for a bound up to 2^32.
  std::size_t below(std::size_t bound) {
    const std::uint64_t bits = next();
    return ((bits >> 32) * bound + (((bits & 0xffffffff) * bound) >> 32)) >> 32;
  }
  /// A weight as a number of repeats: rounded up or down at random, so that it is right on average.
  /// A row is never repeated more than a hundred times.
  std::size_t repeats_for(double weight) {
    return static_cast<std::size_t>(std::fmin(weight + uniform(), 100));
  }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  template <class Items>
  void shuffle(Items& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;
  static std::uint64_t mixed(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  std::uint64_t state_;
};

}  // namespace moot
