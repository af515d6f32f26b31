// One fully connected layer of a neural network, and its training by Adam (Kingma and Ba, 2015).
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "classifiers/linear_scores.hpp"
#include "common/simd.hpp"
#include "moot/sdk/matrix.hpp"
#include "moot/sdk/random.hpp"

namespace moot {

struct DenseLayer {
  DenseLayer(std::size_t input_count, std::size_t output_count)
      : inputs(input_count),
        outputs(output_count),
        width(simd::padded(output_count)),
        weights((inputs + 1) * width) {}

  /// The first `inputs` columns of `in` count, and `out` is `width` wide.
  void apply(Matrix<const double> in, Matrix<double> out) const {
    linear_scores(weights, in, inputs, out);
  }
  [[nodiscard]] graph::Tensor apply(graph::Tensor in) const {
    return affine(in, weights.data(), inputs, outputs, width);
  }

  std::size_t inputs;
  std::size_t outputs;
  std::size_t width;
  /// A row per input, then one of biases.
  std::vector<double> weights;
};

class LayerTrainer {
 public:
  /// Draws the weights as Glorot and Bengio (2010) do.
  LayerTrainer(DenseLayer& layer, Random& random)
      : layer_(layer), gradient_(layer.weights.size()), mean_(gradient_), square_(gradient_) {
    const double reach = std::sqrt(6.0 / (layer.inputs + layer.outputs));
    for (std::size_t j = 0; j <= layer.inputs; ++j) {
      for (std::size_t k = 0; k < layer.outputs; ++k) {
        layer.weights[j * layer.width + k] = reach * (2 * random.uniform() - 1);
      }
    }
  }

  /// From the loss's slope at the outputs to that at the inputs, whose rows have a padded width.
  void propagate(Matrix<const double> slopes, Matrix<double> back) const {
    const Scratch<double> turned(layer_.outputs * back.columns(), 0.0);
    for (std::size_t j = 0; j < layer_.inputs; ++j) {
      for (std::size_t k = 0; k < layer_.outputs; ++k) {
        turned[k * back.columns() + j] = layer_.weights[j * layer_.width + k];
      }
    }
    std::fill_n(back.data(), back.rows() * back.columns(), 0.0);
    simd::multiply_add({slopes.data(), slopes.columns(), 1}, turned.data(), back.data(),
                       back.rows(), layer_.outputs, back.columns());
  }

  /// One step down the rows' summed loss plus `penalty` times half the squared weights.
  void step(Matrix<const double> in, Matrix<const double> slopes, double rate, double penalty) {
    const std::size_t biases = layer_.inputs * layer_.width;
    double* __restrict weights = layer_.weights.data();
    double* __restrict gradient = gradient_.data();
    for (std::size_t i = 0; i < biases; ++i) gradient[i] = penalty * weights[i];
    std::fill_n(gradient + biases, layer_.width, 0.0);
    simd::multiply_add({in.data(), 1, in.columns()}, slopes.data(), gradient, layer_.inputs,
                       in.rows(), layer_.width);
    const double one = 1;
    simd::multiply_add({&one, 0, 0}, slopes.data(), gradient + biases, 1, in.rows(), layer_.width);

    mean_unfilled_ *= mean_memory;
    square_unfilled_ *= square_memory;
    const double length = rate * std::sqrt(1 - square_unfilled_) / (1 - mean_unfilled_);
    double* __restrict mean = mean_.data();
    double* __restrict square = square_.data();
    // The floors keep what decays towards 0 from becoming denormal, and slow.
    for (std::size_t i = 0; i < gradient_.size(); ++i) {
      const double slope = gradient[i] + 1e-100;
      mean[i] = mean_memory * mean[i] + (1 - mean_memory) * slope;
      square[i] = square_memory * square[i] + (1 - square_memory) * slope * slope;
      weights[i] -= length * mean[i] / (std::sqrt(square[i]) + 1e-6);
    }
  }

 private:
  static constexpr double mean_memory = 0.9;
  static constexpr double square_memory = 0.99;

  DenseLayer& layer_;
  std::vector<double> gradient_;
  std::vector<double> mean_;
  std::vector<double> square_;
  double mean_unfilled_ = 1;
  double square_unfilled_ = 1;
};

}  // namespace moot
