// The weights that logistic and perceptron learn: a linear score per class, on standardised
// features.
#pragma once

#include "classifiers/linear_scores.hpp"

namespace moot {

class LinearModel {
 public:
  void predict(const Input& rows, Matrix<double> degrees) const {
    if (has_classes()) predict_linear(scale_, weights_, rows, degrees);
  }
  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    return has_classes() ? predict_linear(scale_, weights_, source) : source.abstention();
  }

  void add_class(const std::string& /*label*/) {
    const std::size_t before = width();
    ++classes_;
    std::vector<double> grown = blank();
    for (std::size_t j = 0; j <= scale_.size(); ++j) {
      std::copy_n(&weights_[j * before], classes_ - 1, &grown[j * width()]);
    }
    weights_ = std::move(grown);
  }

  void state(Archive& archive) {
    archive(scale_);
    archive.fixed(weights_);
  }

 protected:
  explicit LinearModel(const Setup& setup)
      : classes_(setup.classes()), scale_(setup.inputs()), weights_(blank()) {}

  [[nodiscard]] std::size_t width() const { return simd::padded(classes_); }
  [[nodiscard]] std::size_t inputs() const { return scale_.size() + 1; }

  /// The standardised row, then a 1 for the bias.
  void extend(std::span<const double> row, double* out) const {
    scale_.apply(row, out);
    out[scale_.size()] = 1;
  }

  /// Until a class has a row its bias rules it out.
  void admit(std::size_t label) {
    double& bias = weights_[scale_.size() * width() + label];
    if (bias <= impossible) bias = 0;
  }

  /// `scores` is width() long.
  void score(const double* extended, std::span<double> scores) const {
    std::ranges::fill(scores, 0.0);
    simd::multiply_add({extended, 0, 1}, weights_.data(), scores.data(), 1, inputs(), width());
  }

  std::size_t classes_;
  Standardiser scale_;
  /// As predict_linear() takes them.
  std::vector<double> weights_;

 private:
  [[nodiscard]] bool has_classes() const {
    const std::span<const double> biases(&weights_[scale_.size() * width()], width());
    return std::ranges::any_of(biases, [](double bias) { return bias > impossible; });
  }
  [[nodiscard]] std::vector<double> blank() const {
    std::vector<double> weights(scale_.size() * width());
    weights.resize(inputs() * width(), impossible);
    return weights;
  }
};

}  // namespace moot
