// Principal components (Pearson, 1901): the centred numbers along the directions of their greatest
// variance. The directions depend on the columns' units, so `standardise` usually comes first.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/graph_parts.hpp"
#include "common/linear_algebra.hpp"
#include "common/simd.hpp"
#include "moot/transform.hpp"

namespace moot {

class Pca {
 public:
  static constexpr const char* name = "pca";
  static constexpr const char* help = "the principal components of the numbers";
  static Parameters parameters() {
    return {Parameter::integer("components", 0, "at most this many").at_least(1).optional(),
            Parameter::number("variance", 1, "only as many as explain this share of the variance")
                .above(0)
                .at_most(1),
            Parameter::boolean("whiten", false, "scale each component to variance 1"),
            Parameter::boolean("keep", false, "the numbers go on too, beside their components")};
  }

  explicit Pca(const Setup& setup)
      : most_(setup.has("components") ? setup.integer("components") : setup.inputs()),
        share_(setup.number("variance")),
        whiten_(setup.boolean("whiten")),
        keeps_(setup.boolean("keep")),
        mean_(setup.inputs()) {
    constexpr std::size_t most_inputs = 5000;
    if (setup.inputs() > most_inputs)
      throw std::runtime_error("takes at most 5000 columns; choose some with 'features'");
  }

  void fit(const Training& training) {
    const std::size_t d = mean_.size();
    std::vector<double> directions = covariance(training);
    if (!std::ranges::all_of(directions, [](double cell) { return std::isfinite(cell); }))
      throw std::runtime_error("the numbers are too large; put 'standardise' before it");
    const std::vector<double> variances = eigen_decompose({directions.data(), d, d});
    const double total = std::accumulate(variances.begin(), variances.end(), 0.0);
    // Below this share of the first, a variance is rounding error.
    constexpr double least_variance = 1e-12;
    count_ = 1;
    for (double explained = variances[0]; count_ < std::min(most_, d) &&
                                          explained < share_ * total &&
                                          variances[count_] > least_variance * variances[0];) {
      explained += variances[count_++];
    }
    axes_.resize(d * simd::padded(count_));
    for (std::size_t k = 0; k < count_; ++k) {
      const std::span<const double> axis(&directions[k * d], d);
      // An axis has no sign of its own; its largest entry is made positive.
      const double largest = std::ranges::max(axis, {}, [](double x) { return std::abs(x); });
      const double scale = whiten_ && variances[k] > 0 ? 1 / std::sqrt(variances[k]) : 1;
      for (std::size_t j = 0; j < d; ++j)
        axes_[j * simd::padded(count_) + k] = axis[j] * std::copysign(scale, largest);
    }
  }

  [[nodiscard]] bool keeps_input(std::size_t /*input*/) const { return keeps_; }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns(count_);
    for (std::size_t k = 0; k < count_; ++k) columns[k].name = "component_" + std::to_string(k + 1);
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    const std::size_t d = mean_.size();
    const std::size_t width = simd::padded(count_);
    const Scratch<double> centred(rows.rows() * d);
    for (std::size_t i = 0; i < centred.size(); ++i) centred[i] = rows.data()[i] - mean_[i % d];
    const Scratch<double> projected(rows.rows() * width, 0.0);
    simd::multiply_add({centred.data(), d, 1}, axes_.data(), projected.data(), rows.rows(), d,
                       width);
    for (std::size_t r = 0; r < rows.rows(); ++r)
      std::copy_n(&projected[r * width], count_, cells.row(r).begin());
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    return (source.values() - mean_)
        .with("MatMul", graph::matrix(axes_.data(), mean_.size(), count_, simd::padded(count_)));
  }

  void state(Archive& archive) {
    archive.fixed(mean_);
    archive(count_, axes_);
    archive.require(count_ > 0 && count_ <= mean_.size() &&
                    axes_.size() == mean_.size() * simd::padded(count_));
  }

 private:
  /// Also sets the mean.
  std::vector<double> covariance(const Training& training) {
    constexpr std::size_t run = 64;
    const Input rows = training.features();
    const std::span<const double> weights = training.weights();
    const std::size_t d = mean_.size();
    const std::size_t width = simd::padded(d);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t j = 0; j < d; ++j) mean_[j] += weights[r] / total * rows(r, j);
    }
    std::vector<double> sums(d * width);
    std::vector<double> centred(run * width);
    for (std::size_t first = 0; first < rows.rows(); first += run) {
      const std::size_t count = std::min(run, rows.rows() - first);
      for (std::size_t r = 0; r < count; ++r) {
        const double root = std::sqrt(weights[first + r] / std::max(total - 1, 1.0));
        for (std::size_t j = 0; j < d; ++j)
          centred[r * width + j] = root * (rows(first + r, j) - mean_[j]);
      }
      simd::multiply_add({centred.data(), 1, width}, centred.data(), sums.data(), d, count, width);
    }
    std::vector<double> square(d * d);
    for (std::size_t j = 0; j < d; ++j) std::copy_n(&sums[j * width], d, &square[j * d]);
    return square;
  }

  std::size_t most_;
  double share_;
  bool whiten_;
  bool keeps_;
  std::vector<double> mean_;
  std::size_t count_ = 0;
  /// inputs x padded components.
  std::vector<double> axes_;
};

}  // namespace moot
