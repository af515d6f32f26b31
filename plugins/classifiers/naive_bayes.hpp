// Gaussian naive Bayes: within a class, the features are independent.
#pragma once

#include "classifiers/gaussian_classes.hpp"

namespace moot {

class NaiveBayes : public GaussianClassifier<NaiveBayes> {
 public:
  static constexpr const char* name = "naive_bayes";
  static constexpr const char* help = "Gaussian naive Bayes";
  static constexpr bool relative_degrees = true;

  explicit NaiveBayes(const Setup& setup)
      : GaussianClassifier(setup, GaussianClasses::Scatter::diagonal) {
    resize();
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    if (classes_.empty()) return;
    const std::size_t d = classes_.features();
    const Scratch<double> z(d);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      classes_.scale().apply(rows.row(r), z.data());
      for (std::size_t k = 0; k < classes_.classes(); ++k) {
        double squares = 0;
        for (std::size_t j = 0; j < d; ++j) {
          const double gap = z[j] - classes_.mean(k)[j];
          squares += gap * gap * precisions_[k * d + j];
        }
        degrees(r, k) = bias_[k] - squares / 2;
      }
    }
    exponentiate_rows(degrees);
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    const std::size_t d = classes_.features();
    return graph_of(source, bias_, [&](std::size_t k, graph::Tensor gap) {
      return (gap * gap * graph::matrix(&precisions_[k * d], 1, d, d)).sums();
    });
  }

  void refresh() {
    resize();
    const std::size_t d = classes_.features();
    regularised([&](double ridge) {
      for (std::size_t k = 0; k < classes_.classes(); ++k) {
        bias_[k] = classes_.log_prior(k);
        if (!classes_.has(k)) continue;
        classes_.covariance(k, ridge, &precisions_[k * d]);
        for (double& value : std::span(&precisions_[k * d], d)) {
          if (!(value > GaussianClasses::least_variance)) return false;
          bias_[k] -= std::log(value) / 2;
          value = 1 / value;
        }
      }
      return true;
    });
  }

  void derived_state(Archive& archive) {
    archive.fixed(precisions_);
    archive.fixed(bias_);
  }

 private:
  void resize() {
    bias_.resize(classes_.classes());
    precisions_.resize(bias_.size() * classes_.features());
  }

  std::vector<double> precisions_;
  std::vector<double> bias_;
};

}  // namespace moot
