// Small functions of probabilities that several components share.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "common/simd.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {

/// Values this close count as equal, so that rounding never settles a tie.
inline constexpr double tie = 1e-12;
/// The log score of a class that cannot be.
inline constexpr double impossible = -1e300;

/// A ratio over nothing is 0.
inline double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

inline double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

/// Folds term(0) to term(count - 1) in a fixed order. Long runs go four ways at once, since one
/// chain would wait on each result.
template <class Term, class Join>
[[gnu::always_inline]] inline double fold(std::size_t count, double start, const Term& term,
                                          const Join& join) {
  std::size_t i = 0;
  double total = start;
  if (count >= 16) {
    double ways[4] = {start, start, start, start};
    for (; i + 4 <= count; i += 4) {
      for (std::size_t w = 0; w < 4; ++w) ways[w] = join(ways[w], term(i + w));
    }
    total = join(join(ways[0], ways[2]), join(ways[1], ways[3]));
  }
  for (; i < count; ++i) total = join(total, term(i));
  return total;
}

inline double sum(std::span<const double> values) {
  return fold(
      values.size(), 0, [&](std::size_t i) { return values[i]; }, std::plus());
}

[[gnu::always_inline]] inline double dot(std::span<const double> a, std::span<const double> b) {
  return fold(
      a.size(), 0, [&](std::size_t i) { return a[i] * b[i]; }, std::plus());
}

inline double largest(std::span<const double> values) {
  return fold(
      values.size(), -HUGE_VAL, [&](std::size_t i) { return values[i]; },
      [](double a, double b) { return a > b ? a : b; });
}

/// Scales values >= 0 to sum 1; all zeros stay.
inline void normalise(std::span<double> values) {
  const double total = sum(values);
  if (!(total > 0)) return;
  for (double& value : values) value /= total;
}

/// Turns each row of log scores into degrees whose largest is 1.
inline void exponentiate_rows(Matrix<double> scores) {
  for (std::size_t r = 0; r < scores.rows(); ++r) {
    const double top = largest(scores.row(r));
    for (double& score : scores.row(r)) score -= top;
  }
  simd::exp({scores.data(), scores.rows() * scores.columns()});
}

inline void softmax(std::span<double> scores) {
  exponentiate_rows({scores.data(), 1, scores.size()});
  normalise(scores);
}

inline bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

}  // namespace moot
