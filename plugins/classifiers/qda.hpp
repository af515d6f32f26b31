// Quadratic discriminant analysis: Gaussian classes, each with its own covariance.
#pragma once

#include "classifiers/gaussian_classes.hpp"
#include "common/linear_algebra.hpp"

namespace moot {

class Qda : public GaussianClassifier<Qda> {
 public:
  static constexpr const char* name = "qda";
  static constexpr const char* help = "quadratic discriminant analysis";
  static constexpr bool relative_degrees = true;

  explicit Qda(const Setup& setup)
      : GaussianClassifier(setup, GaussianClasses::Scatter::per_class) {
    resize();
  }

  /// The score of class k is bias - |whitening (x - mean)|^2 / 2.
  void predict(const Input& rows, Matrix<double> degrees) const {
    if (classes_.empty()) return;
    constexpr std::size_t batch = 48;
    const std::size_t d = classes_.features();
    const std::size_t classes = classes_.classes();
    const Scratch<double> memory((d + classes + 1) * batch);
    for (std::size_t first = 0; first < rows.rows(); first += batch) {
      const std::size_t count = std::min(batch, rows.rows() - first);
      const std::size_t width = simd::padded(count);
      double* columns = memory.data();
      const Matrix<double> scores(columns + d * width, classes, width);
      double* __restrict top = columns + (d + classes) * width;
      if (count < width) std::fill_n(columns, d * width, 0.0);
      for (std::size_t r = 0; r < count; ++r) {
        classes_.scale().apply(rows.row(first + r), &columns[r], width);
      }
      // Each row's top score is found here, across rows, which vectorises where exponentiate_rows()
      // does not.
      std::fill_n(top, width, -HUGE_VAL);
      for (std::size_t k = 0; k < classes; ++k) {
        double* __restrict score = scores.row(k).data();
        simd::whitened_squares(columns, d, width, classes_.mean(k).data(), &whitening_[k * d * d],
                               score);
        const double bias = bias_[k];
        for (std::size_t r = 0; r < width; ++r) {
          score[r] = bias - score[r] / 2;
          top[r] = top[r] > score[r] ? top[r] : score[r];
        }
      }
      for (std::size_t k = 0; k < classes; ++k) {
        for (std::size_t r = 0; r < count; ++r) degrees(first + r, k) = scores(k, r) - top[r];
      }
      simd::exp({&degrees(first, 0), count * classes});
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    const std::size_t d = classes_.features();
    return graph_of(source, bias_, [&](std::size_t k, graph::Tensor gap) {
      std::vector<double> turned(d * d);
      for (std::size_t i = 0; i < d; ++i) {
        for (std::size_t j = 0; j <= i; ++j) turned[j * d + i] = whitening_[(k * d + i) * d + j];
      }
      const graph::Tensor white = gap.with("MatMul", graph::matrix(turned.data(), d, d, d));
      return (white * white).sums();
    });
  }

  /// If one class needs a ridge all get it, so that a direction that is flat in all favours none.
  void refresh() {
    resize();
    const std::size_t d = classes_.features();
    const Scratch<double> memory(d * d);
    const Matrix<double> factor(memory.data(), d, d);
    regularised([&](double ridge) {
      for (std::size_t k = 0; k < classes_.classes(); ++k) {
        bias_[k] = classes_.log_prior(k);
        if (!classes_.has(k)) continue;
        classes_.covariance(k, ridge, factor.data());
        if (!cholesky(factor, GaussianClasses::least_variance)) return false;
        invert_lower(factor, {&whitening_[k * d * d], d, d});
        for (std::size_t j = 0; j < d; ++j) bias_[k] -= std::log(factor(j, j));
      }
      return true;
    });
  }

  void derived_state(Archive& archive) {
    archive.fixed(whitening_);
    archive.fixed(bias_);
  }

 private:
  void resize() {
    bias_.resize(classes_.classes());
    whitening_.resize(bias_.size() * classes_.features() * classes_.features());
  }

  std::vector<double> whitening_;
  std::vector<double> bias_;
};

}  // namespace moot
