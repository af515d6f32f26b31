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

inline double sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

inline double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Scales values >= 0 to sum 1; all zeros stay.
inline void normalise(std::span<double> values) {
  const double total = sum(values);
  for (double& value : values) value = ratio(value, total);
}

/// Turns each row of log scores into degrees whose largest is 1.
inline void exponentiate_rows(Matrix<double> scores) {
  for (std::size_t r = 0; r < scores.rows(); ++r) {
    const double top = std::ranges::max(scores.row(r));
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
