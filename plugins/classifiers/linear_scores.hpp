// A linear score per class, turned into degrees: the prediction of lda and logistic.
#pragma once

#include "common/probability.hpp"
#include "common/standardiser.hpp"

namespace moot {

/// `weights` has a row per feature and then one of biases, each padded(classes) wide.
inline void predict_linear(const Standardiser& scale, std::span<const double> weights,
                           Matrix<const double> rows, Matrix<double> degrees) {
  const std::size_t d = scale.size();
  const std::size_t width = simd::padded(degrees.columns());
  const Scratch<double> memory(rows.rows() * (d + width));
  double* z = memory.data();
  const Matrix<double> scores(z + rows.rows() * d, rows.rows(), width);
  scale.apply(rows, z);
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    std::copy_n(&weights[d * width], width, scores.row(r).begin());
  }
  simd::multiply_add({z, d, 1}, weights.data(), scores.data(), rows.rows(), d, width);
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    for (std::size_t k = 0; k < degrees.columns(); ++k) degrees(r, k) = scores(r, k);
  }
  exponentiate_rows(degrees);
}

}  // namespace moot
