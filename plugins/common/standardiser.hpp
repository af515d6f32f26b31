// A classifier's own scaling, so that its tolerances mean the same whatever the features' units.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "moot/classifier.hpp"
#include "moot/graph.hpp"

namespace moot {

class Standardiser {
 public:
  explicit Standardiser(std::size_t features) : centre_(features), factor_(features, 1.0) {}

  [[nodiscard]] std::size_t size() const { return centre_.size(); }

  [[nodiscard]] std::span<const double> factors() const { return factor_; }

  void fit(const Training& training) {
    const Input x = training.features();
    const auto weights = training.weights();
    const auto used = std::ranges::find_if(weights, [](double weight) { return weight > 0; });
    if (used == weights.end()) return;
    centred_ = true;
    // Sums run about a row of the data, so that a large offset costs no digits.
    const double* origin = x.row(used - weights.begin()).data();
    const std::size_t d = size();
    std::vector<double> sums(d);
    std::vector<double> squares(d);
    double total = 0;
    for (std::size_t r = 0; r < x.rows(); ++r) {
      const double* row = x.row(r).data();
      const double share = weights[r] / x.rows();
      total += share;
      for (std::size_t j = 0; j < d; ++j) {
        const double gap = row[j] - origin[j];
        sums[j] += share * gap;
        squares[j] += share * gap * gap;
      }
    }
    for (std::size_t j = 0; j < d; ++j) {
      const double mean = sums[j] / total;
      const double variance = squares[j] / total - mean * mean;
      centre_[j] = origin[j] + mean;
      factor_[j] = variance > 0 ? 1 / std::sqrt(variance) : 1 / std::max(1.0, std::abs(centre_[j]));
    }
  }

  /// For one that was fitted on no rows: the first row of the stream becomes the origin.
  void centre_once(std::span<const double> row) {
    if (!std::exchange(centred_, true)) std::ranges::copy(row, centre_.begin());
  }

  /// Writes the scaled row, `step` apart. Values are cut off far beyond any that matter, so that
  /// one wild row cannot overflow a score.
  void apply(std::span<const double> row, double* __restrict out, std::size_t step = 1) const {
    for (std::size_t j = 0; j < size(); ++j) {
      const double scaled = (row[j] - centre_[j]) * factor_[j];
      const double floored = scaled < -farthest ? -farthest : scaled;
      out[j * step] = floored > farthest ? farthest : floored;
    }
  }
  void apply(Matrix<const double> rows, double* out) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) apply(rows.row(r), out + r * size());
  }

  [[nodiscard]] graph::Tensor apply(graph::Tensor rows) const {
    return clamp((rows - centre_) * factor_, -farthest, farthest);
  }

  void state(Archive& archive) {
    archive(centred_);
    archive.fixed(centre_);
    archive.fixed(factor_);
  }

 private:
  static constexpr double farthest = 1e6;

  std::vector<double> centre_;
  std::vector<double> factor_;
  bool centred_ = false;
};

}  // namespace moot
