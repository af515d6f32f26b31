// Steps of training RealMLP by AdamW. As in the paper, each kind of weight has a rate of its own, a
// layer's rate falls with the root of its inputs, and the first weights are set from the data.
#pragma once

#include <numbers>

#include "classifiers/network/examples.hpp"
#include "classifiers/network/realmlp_layers.hpp"

namespace moot::network {

struct RealMlpSettings {
  double rate;
  double dropout;
  double decay;
  /// The spread of the waves' first frequencies.
  double frequency;
  std::size_t batch;
};

/// Training runs in four cycles, each twice as long as the one before. Within each, the rate rises
/// from 0 and falls back. The share of the training that is done goes from 0 to 1.
inline double cyclic_rate(double done) {
  return (1 - std::cos(2 * std::numbers::pi * std::log2(1 + 15 * done))) / 2;
}

/// Dropout and decay hold for half of the training, and then fade out.
inline double fading(double done) {
  return (1 + std::cos(std::numbers::pi * std::max(0.0, 2 * done - 1))) / 2;
}

class RealMlpTrainer {
 public:
  /// The first four must outlive it. `biases` start the last layer off at the classes' shares.
  RealMlpTrainer(const Embedding& embedding, const RealMlpLayout& layout, const CodedRows& rows,
                 const Targets& targets, const RealMlpSettings& settings,
                 std::span<const double> biases, Random random)
      : embedding_(embedding),
        layout_(layout),
        rows_(rows),
        targets_(targets),
        settings_(settings),
        random_(random),
        weights_(layout.size),
        gradients_(weights_),
        means_(weights_),
        squares_(weights_),
        slopes_(layout.layers.size() + 1) {
    start_embedding();
    start_layers(biases);
    average_ = weights_;
    draws_.resize(dropout_shifts + settings.batch * layout.layers[0].width);
    for (float& draw : draws_) draw = static_cast<float>(random_.uniform());
  }

  /// A running average, which lies nearer the optimum than any one step.
  [[nodiscard]] const FloatArray& weights() const { return average_; }

  void step(std::span<const std::uint32_t> batch, double done) {
    // One long random pattern, entered at a random place, serves every batch.
    const auto dropout = [&] {
      return Dropout{&draws_[random_.below(dropout_shifts)],
                     static_cast<float>(settings_.dropout * fading(done))};
    };
    pass_.forward(embedding_, layout_, weights_.data(), rows_, batch, dropout);
    slopes_.back().assign(pass_.values.back().size(), 0);
    find_output_slopes(pass_.values.back(), layout_.layers.back(), targets_, batch, slopes_.back());
    for (std::size_t i = layout_.layers.size(); i-- > 0;) {
      back_through(layout_.layers[i], weights_.data(), pass_.values[i], layout_.stride_before(i),
                   slopes_[i + 1], gradients_.data(), slopes_[i], turned_);
      if (i > 0) multiply_rows(pass_.steepness[i - 1], slopes_[i]);
    }
    add_column_products(pass_.embedded, slopes_[0].data(),
                        {&gradients_[layout_.scales], layout_.stride});
    multiply_rows({&weights_[layout_.scales], layout_.stride}, slopes_[0]);
    embedding_.backward(rows_, batch, weights_.data(), pass_.embedded, slopes_[0],
                        gradients_.data());
    descend(done);
  }

 private:
  static constexpr std::size_t dropout_shifts = 8192;

  float uniform(double reach) { return static_cast<float>(reach * (2 * random_.uniform() - 1)); }

  void start_embedding() {
    const std::size_t columns = embedding_.waved();
    for (std::size_t wave = 0; wave < waves; ++wave) {
      for (std::size_t c = 0; c < columns; ++c) {
        float* own = &weights_[wave * (2 + wave_outputs) * columns + c];
        own[0] = static_cast<float>(settings_.frequency * random_.normal());
        own[columns] = uniform(0.5);
        for (std::size_t j = 0; j < wave_outputs; ++j)
          own[(2 + j) * columns] = uniform(1 / std::sqrt(waves));
      }
    }
    for (std::size_t i = layout_.table; i < layout_.scales; ++i) weights_[i] = uniform(0.2);
    std::fill_n(&weights_[layout_.scales], layout_.stride, 1.0F);
  }

  /// Each hidden unit starts with sums of variance 1, and bends among the rows.
  void start_layers(std::span<const double> biases) {
    constexpr std::size_t enough_rows = 512;
    std::vector<std::uint32_t> sample(std::min(rows_.count, enough_rows));
    std::iota(sample.begin(), sample.end(), 0);
    const std::size_t rows = sample.size();
    pass_.embed(embedding_, layout_, weights_.data(), rows_, sample);
    for (std::size_t i = 0; i + 1 < layout_.layers.size(); ++i) {
      const Layer& layer = layout_.layers[i];
      float* own = &weights_[layer.start];
      for (std::size_t input = 0; input < layer.inputs; ++input) {
        for (std::size_t j = 0; j < layer.outputs; ++j)
          own[input * layer.width + j] = uniform(std::sqrt(3.0 / layer.inputs));
      }
      pass_.add_up(layout_, weights_.data(), i, rows);
      for (std::size_t j = 0; j < layer.outputs; ++j) {
        const auto sum_of = [&](std::size_t r) { return pass_.values[i + 1][r * layer.width + j]; };
        double mean = 0;
        double variance = 0;
        for (std::size_t r = 0; r < rows; ++r) mean += sum_of(r) / rows;
        for (std::size_t r = 0; r < rows; ++r)
          variance += (sum_of(r) - mean) * (sum_of(r) - mean) / rows;
        const auto factor = static_cast<float>(1 / std::sqrt(variance + 0.01));
        for (std::size_t input = 0; input < layer.inputs; ++input)
          own[input * layer.width + j] *= factor;
        own[layer.inputs * layer.width + j] =
            -factor * static_cast<float>(std::lerp(mean, sum_of(random_.below(rows)), 0.5));
      }
      pass_.add_up(layout_, weights_.data(), i, rows);
      pass_.steepness[i].resize(pass_.values[i + 1].size());
      activate(pass_.values[i + 1], {}, pass_.steepness[i].data());
    }
    const Layer& last = layout_.layers.back();
    for (std::size_t input = 0; input < last.inputs; ++input) {
      for (std::size_t k = 0; k < last.outputs; ++k)
        weights_[last.start + input * last.width + k] = uniform(0.5 / std::sqrt(last.inputs));
    }
    std::ranges::copy(biases, &weights_[last.start + last.inputs * last.width]);
  }

  void descend(double done) {
    constexpr double longest_average = 30;
    ++steps_;
    mean_unfilled_ *= mean_memory;
    square_unfilled_ *= square_memory;
    const double rate = settings_.rate * cyclic_rate(done);
    const auto move = [&](std::size_t first, std::size_t end, double rate_factor,
                          double decay_factor) {
      const AdamStep how{
          static_cast<float>(rate * rate_factor * std::sqrt(1 - square_unfilled_) /
                             (1 - mean_unfilled_)),
          static_cast<float>(1 - rate * decay_factor * settings_.decay * fading(done)),
          static_cast<float>(1 - 1 / std::min(longest_average, 1 + steps_ / 10))};
      adam_step(how, {weights_.data() + first, end - first}, gradients_.data() + first,
                means_.data() + first, squares_.data() + first, average_.data() + first);
    };
    move(0, layout_.table, 0.1, 0.1);
    move(layout_.table, layout_.scales, 0.5, 1);
    move(layout_.scales, layout_.scales + layout_.stride, 6, 6);
    for (const Layer& layer : layout_.layers) {
      const std::size_t biases = layer.start + layer.inputs * layer.width;
      move(layer.start, biases, 1 / std::sqrt(layer.inputs), 1);
      move(biases, biases + layer.width, 0.1, 0);
    }
  }

  const Embedding& embedding_;
  const RealMlpLayout& layout_;
  const CodedRows& rows_;
  const Targets& targets_;
  RealMlpSettings settings_;
  Random random_;
  /// These five are laid out alike.
  FloatArray weights_;
  FloatArray gradients_;
  FloatArray means_;
  FloatArray squares_;
  FloatArray average_;
  double steps_ = 0;
  double mean_unfilled_ = 1;
  double square_unfilled_ = 1;

  std::vector<float> draws_;
  RealMlpPass pass_;
  /// At the inputs of each layer, and last at the scores.
  std::vector<FloatArray> slopes_;
  FloatArray turned_;
};

}  // namespace moot::network
