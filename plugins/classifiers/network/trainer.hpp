// Steps of training by AdamW (Loshchilov and Hutter, 2019), with dropout (Srivastava and others,
// 2014). Each input also has a learnt scale, which lets the network turn a useless one off.
//
// The result is a running average of the weights, which lies nearer the optimum than any one step.
#pragma once

#include <cmath>

#include "classifiers/network/encoder.hpp"
#include "classifiers/network/examples.hpp"
#include "moot/sdk/random.hpp"

namespace moot::network {

struct Examples {
  SparseRows rows;
  Targets targets;
};

struct StepSettings {
  double rate;
  double dropout;
  double decay;
  std::size_t batch;
};

class Trainer {
 public:
  /// `biases` start the last layer off at the classes' shares.
  Trainer(const Layers& layers, const StepSettings& settings, std::span<const double> biases,
          Random random)
      : layers_(layers),
        settings_(settings),
        random_(random),
        weights_(layers.weights + padded(inputs())),
        gradients_(weights_),
        means_(weights_),
        squares_(weights_) {
    for (const Layer& layer : layers.all) {
      const double reach = 1 / std::sqrt(layer.inputs);
      for (std::size_t i = 0; i < layer.inputs; ++i) {
        for (std::size_t j = 0; j < layer.outputs; ++j)
          weights_[layer.start + i * layer.width + j] = reach * (2 * random_.uniform() - 1);
      }
    }
    const Layer& last = layers.all.back();
    std::ranges::copy(biases,
                      &weights_[layers.all.size() > 1 ? last.start + last.inputs * last.width : 0]);
    std::fill(weights_.begin() + layers.weights, weights_.end(), 1.0F);
    average_ = weights_;
    dropout_factors_.resize(dropout_shifts + settings.batch * layers.all[0].width);
    for (float& factor : dropout_factors_)
      factor = random_.uniform() < settings.dropout ? 0 : survivor_factor();
  }

  void step(const Examples& examples, std::span<const std::uint32_t> batch) {
    const std::size_t rows = batch.size();
    const auto scaled_entries = [&](std::size_t r) {
      entries_.assign(examples.rows[batch[r]].begin(), examples.rows[batch[r]].end());
      for (Entry& entry : entries_) entry.value *= weights_[layers_.weights + entry.input];
      return std::span<const Entry>(entries_);
    };
    // One long random pattern, entered at a random place, serves every batch.
    const auto dropout = [&] { return &dropout_factors_[random_.below(dropout_shifts)]; };
    values_.forward(layers_, weights_.data(), rows, scaled_entries, dropout);
    slopes_.resize(layers_, rows);
    find_output_slopes(values_.last(), layers_.all.back(), examples.targets, batch, slopes_.last());
    for (std::size_t i = layers_.all.size() - 1; i > 0; --i) {
      back_through(layers_.all[i], weights_.data(), values_[i - 1], layers_.all[i - 1].width,
                   slopes_[i], gradients_.data(), slopes_[i - 1], turned_);
      mask_slopes(values_[i - 1].data(), survivor_factor(), slopes_[i - 1]);
    }
    const std::size_t width = layers_.all[0].width;
    for (std::size_t r = 0; r < rows; ++r)
      scatter_rows(examples.rows[batch[r]], &slopes_[0][r * width], width, gradients_.data());
    split_gradients(weights_.data(), {&weights_[layers_.weights], inputs()}, width,
                    gradients_.data(), &gradients_[layers_.weights]);

    ++steps_;
    mean_unfilled_ *= mean_memory;
    square_unfilled_ *= square_memory;
    // Early on the average is short, so that it forgets the random start.
    constexpr double longest_average = 200;
    const AdamStep how{
        static_cast<float>(settings_.rate * std::sqrt(1 - square_unfilled_) / (1 - mean_unfilled_)),
        static_cast<float>(1 - settings_.rate * settings_.decay),
        static_cast<float>(1 - 1 / std::min(longest_average, 1 + steps_ / 6))};
    adam_step(how, weights_, gradients_.data(), means_.data(), squares_.data(), average_.data());
  }

  /// With the inputs' scales multiplied into the first layer.
  [[nodiscard]] FloatArray averaged_weights() const {
    FloatArray weights(average_.begin(), average_.begin() + layers_.weights);
    const std::size_t width = layers_.all[0].width;
    for (std::size_t i = 0; i < inputs(); ++i) {
      for (std::size_t j = 0; j < width; ++j)
        weights[i * width + j] *= average_[layers_.weights + i];
    }
    return weights;
  }

 private:
  static constexpr std::size_t dropout_shifts = 8192;

  [[nodiscard]] std::size_t inputs() const { return layers_.all[0].inputs; }
  [[nodiscard]] float survivor_factor() const {
    return static_cast<float>(1 / (1 - settings_.dropout));
  }

  const Layers& layers_;
  StepSettings settings_;
  Random random_;
  /// The layers' weights, and then the inputs' scales. The next four are laid out alike.
  FloatArray weights_;
  FloatArray gradients_;
  FloatArray means_;
  FloatArray squares_;
  FloatArray average_;
  double steps_ = 0;
  double mean_unfilled_ = 1;
  double square_unfilled_ = 1;

  std::vector<float> dropout_factors_;
  Activations values_;
  Activations slopes_;
  std::vector<Entry> entries_;
  FloatArray turned_;
};

}  // namespace moot::network
