// Linear scores, and the degrees that lda and logistic make of them.
#pragma once

#include "common/graph_parts.hpp"
#include "common/probability.hpp"
#include "common/standardiser.hpp"

namespace moot {

/// `weights` has a row for each of the first `d` inputs and then one of biases. Each is as wide as
/// `scores`, which is padded.
inline void linear_scores(std::span<const double> weights, Matrix<const double> inputs,
                          std::size_t d, Matrix<double> scores) {
  const std::size_t width = scores.columns();
  for (std::size_t r = 0; r < inputs.rows(); ++r) {
    std::copy_n(&weights[d * width], width, scores.row(r).begin());
  }
  simd::multiply_add({inputs.data(), inputs.columns(), 1}, weights.data(), scores.data(),
                     inputs.rows(), d, width);
}

/// The weights are as for linear_scores(), on the standardised features.
inline void predict_linear(const Standardiser& scale, std::span<const double> weights,
                           Matrix<const double> rows, Matrix<double> degrees) {
  const std::size_t d = scale.size();
  const std::size_t width = simd::padded(degrees.columns());
  const Scratch<double> memory(rows.rows() * (d + width));
  double* z = memory.data();
  const Matrix<double> scores(z + rows.rows() * d, rows.rows(), width);
  scale.apply(rows, z);
  linear_scores(weights, {z, rows.rows(), d}, d, scores);
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    for (std::size_t k = 0; k < degrees.columns(); ++k) degrees(r, k) = scores(r, k);
  }
  exponentiate_rows(degrees);
}

inline graph::Tensor predict_linear(const Standardiser& scale, std::span<const double> weights,
                                    const graph::Source& source) {
  return affine(scale.apply(source.values()), weights.data(), scale.size(), source.classes(),
                simd::padded(source.classes()))
      .apply("Softmax");
}

}  // namespace moot
