// What a network needs to know of its training rows, and how it keeps its weights.
#pragma once

#include <bit>
#include <cmath>

#include "classifiers/network/layers.hpp"
#include "common/probability.hpp"
#include "moot/classifier.hpp"
#include "moot/sdk/random.hpp"

namespace moot::network {

/// The classes that have rows, in the order of a network's outputs.
struct PresentClasses {
  std::vector<std::uint32_t> classes;

  /// Lists them, and returns the logarithm of each one's share.
  std::vector<double> list(const Training& training, std::size_t all_classes) {
    std::vector<double> totals(all_classes);
    for (std::size_t r = 0; r < training.rows(); ++r)
      totals[training.labels()[r]] += training.weights()[r];
    normalise(totals);
    std::vector<double> logarithms;
    for (std::uint32_t k = 0; k < all_classes; ++k) {
      if (totals[k] == 0) continue;
      classes.push_back(k);
      logarithms.push_back(std::log(totals[k]));
    }
    return logarithms;
  }

  /// Those of the rows that have weight and one of these classes, shuffled.
  [[nodiscard]] std::vector<std::uint32_t> usable_rows(const Training& training, std::size_t most,
                                                       Random& random) const {
    std::vector<std::uint32_t> rows;
    for (std::uint32_t r = 0; r < training.rows(); ++r) {
      if (training.weights()[r] > 0 &&
          std::ranges::binary_search(classes, static_cast<std::uint32_t>(training.labels()[r])))
        rows.push_back(r);
    }
    random.shuffle(rows);
    rows.resize(std::min(rows.size(), most));
    return rows;
  }
};

/// The output that each of some rows should give, and its weight, scaled to a mean of 1.
struct Targets {
  std::vector<std::uint32_t> labels;
  std::vector<float> weights;

  Targets() = default;
  Targets(const Training& training, std::span<const std::uint32_t> rows,
          const PresentClasses& present) {
    double mean_weight = 0;
    for (const std::uint32_t r : rows) mean_weight += training.weights()[r] / rows.size();
    for (const std::uint32_t r : rows) {
      const auto label = static_cast<std::uint32_t>(training.labels()[r]);
      labels.push_back(std::ranges::lower_bound(present.classes, label) - present.classes.begin());
      weights.push_back(static_cast<float>(training.weights()[r] / mean_weight));
    }
  }
};

/// A weight keeps the upper half of its bits, rounded, which halves the model at no cost in loss.
using ShortWeights = std::vector<std::uint16_t>;

inline ShortWeights short_weights(const FloatArray& weights) {
  ShortWeights shortened(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i)
    shortened[i] = (std::bit_cast<std::uint32_t>(weights[i]) + 0x8000) >> 16;
  return shortened;
}

inline FloatArray long_weights(const ShortWeights& shortened) {
  FloatArray weights(shortened.size());
  for (std::size_t i = 0; i < shortened.size(); ++i)
    weights[i] = std::bit_cast<float>(std::uint32_t{shortened[i]} << 16);
  return weights;
}

inline bool are_sound(const FloatArray& weights) {
  return std::ranges::all_of(weights, [](float weight) { return std::abs(weight) < 1e6F; });
}

/// rows x classes, from the values of the last layer.
inline void to_probabilities(const FloatArray& scores, const Layer& layer, Matrix<double> out) {
  for (std::size_t r = 0; r < out.rows(); ++r)
    std::copy_n(&scores[r * layer.width], layer.outputs, out.row(r).begin());
  exponentiate_rows(out);
  for (std::size_t r = 0; r < out.rows(); ++r) normalise(out.row(r));
}

/// Writes the slopes of the log loss of a batch of rows by the last layer's `scores`.
inline void find_output_slopes(const FloatArray& scores, const Layer& last, const Targets& targets,
                               std::span<const std::uint32_t> batch, FloatArray& slopes) {
  const Scratch<double> memory(batch.size() * last.outputs);
  const Matrix<double> p(memory.data(), batch.size(), last.outputs);
  to_probabilities(scores, last, p);
  for (std::size_t r = 0; r < batch.size(); ++r) {
    p(r, targets.labels[batch[r]]) -= 1;
    // What is all but zero would make denormal products, which are slow.
    for (std::size_t k = 0; k < last.outputs; ++k) {
      const double slope = p(r, k) * targets.weights[batch[r]];
      slopes[r * last.width + k] = std::abs(slope) < 1e-9 ? 0 : static_cast<float>(slope);
    }
  }
}

/// From the slopes at the outputs of a layer that has biases, to its gradients and to the slopes at
/// its inputs. The inputs of a row are `before` apart. `turned` is only room to work in.
inline void back_through(const Layer& layer, const float* weights, const FloatArray& inputs,
                         std::size_t before, const FloatArray& slopes, float* all_gradients,
                         FloatArray& input_slopes, FloatArray& turned) {
  const std::size_t rows = slopes.size() / layer.width;
  const float one = 1;
  float* gradients = all_gradients + layer.start;
  multiply_add({inputs.data(), 1, before}, slopes.data(), gradients, layer.inputs, rows,
               layer.width);
  multiply_add({&one, 0, 0}, slopes.data(), gradients + layer.inputs * layer.width, 1, rows,
               layer.width);
  turned.assign(layer.width * before, 0);
  transpose(weights + layer.start, layer.inputs, layer.width, turned.data(), before);
  input_slopes.assign(rows * before, 0);
  multiply_add({slopes.data(), layer.width, 1}, turned.data(), input_slopes.data(), rows,
               layer.outputs, before);
}

}  // namespace moot::network
