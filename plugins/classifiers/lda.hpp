// Linear discriminant analysis (Fisher, 1936): Gaussian classes with one covariance.
#pragma once

#include "classifiers/gaussian_classes.hpp"
#include "classifiers/linear_scores.hpp"
#include "common/linear_algebra.hpp"

namespace moot {

class Lda : public GaussianClassifier<Lda> {
 public:
  static constexpr const char* name = "lda";
  static constexpr const char* help = "linear discriminant analysis";
  static constexpr bool relative_degrees = true;

  explicit Lda(const Setup& setup)
      : GaussianClassifier(setup, GaussianClasses::Scatter::pooled),
        weights_((setup.inputs() + 1) * simd::padded(setup.classes())) {}

  void predict(const Input& rows, Matrix<double> degrees) const {
    if (!classes_.empty()) predict_linear(classes_.scale(), weights_, rows, degrees);
  }
  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    return classes_.empty() ? source.abstention()
                            : predict_linear(classes_.scale(), weights_, source);
  }

  /// The score of class k is w'x - w'mean / 2 + log prior, with w = covariance^-1 mean.
  void refresh() {
    const std::size_t d = classes_.features();
    const std::size_t width = simd::padded(classes_.classes());
    const Scratch<double> memory(d * d + d);
    const Matrix<double> factor(memory.data(), d, d);
    regularised([&](double ridge) {
      classes_.covariance(0, ridge, factor.data());
      return cholesky(factor, GaussianClasses::least_variance);
    });
    weights_.resize((d + 1) * width);
    const std::span<double> w(&memory[d * d], d);
    for (std::size_t k = 0; k < classes_.classes(); ++k) {
      std::ranges::copy(classes_.mean(k), w.begin());
      solve_cholesky(factor, {w.data(), 1, d});
      for (std::size_t j = 0; j < d; ++j) weights_[j * width + k] = w[j];
      weights_[d * width + k] = classes_.log_prior(k) - dot(w, classes_.mean(k)) / 2;
    }
  }

  void derived_state(Archive& archive) { archive.fixed(weights_); }

 private:
  std::vector<double> weights_;
};

}  // namespace moot
