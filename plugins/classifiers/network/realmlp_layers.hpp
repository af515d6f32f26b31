// The weights of RealMLP in one array, and the way forward through them: the embedding, a learnt
// scale for each input, and layers of scaled exponential units (Klambauer and others, 2017).
#pragma once

#include "classifiers/network/embedding.hpp"

namespace moot::network {

/// The embedding's weights come first. Every layer has a row of biases.
struct RealMlpLayout {
  RealMlpLayout() = default;
  RealMlpLayout(const Embedding& embedding, std::size_t hidden_layers, std::size_t units,
                std::size_t classes)
      : table(embedding.wave_weights()),
        scales(table + embedding.table_weights()),
        stride(padded(embedding.width())),
        size(scales + stride) {
    for (std::size_t i = 0; i <= hidden_layers; ++i) {
      const std::size_t outputs = i < hidden_layers ? units : classes;
      const Layer& layer = layers.emplace_back(
          Layer{i == 0 ? embedding.width() : units, outputs, padded(outputs), size});
      size += (layer.inputs + 1) * layer.width;
    }
  }

  /// The distance between two rows of a layer's inputs.
  [[nodiscard]] std::size_t stride_before(std::size_t layer) const {
    return layer == 0 ? stride : layers[layer - 1].width;
  }

  /// Where the table of the categories and the inputs' scales start.
  std::size_t table = 0;
  std::size_t scales = 0;
  std::size_t stride = 0;
  std::size_t size = 0;
  std::vector<Layer> layers;
};

/// The values of a batch of rows on their way.
struct RealMlpPass {
  FloatArray embedded;
  /// The inputs of each layer, and last the scores.
  std::vector<FloatArray> values;
  /// In training, the slope of each hidden value by its sum.
  std::vector<FloatArray> steepness;

  void embed(const Embedding& embedding, const RealMlpLayout& layout, const float* weights,
             const CodedRows& rows, std::span<const std::uint32_t> batch) {
    values.resize(layout.layers.size() + 1);
    steepness.resize(layout.layers.size());
    embedding.forward(rows, batch, weights, embedded);
    values[0] = embedded;
    multiply_rows({weights + layout.scales, layout.stride}, values[0]);
  }

  /// Leaves the sums of a layer in the next values.
  void add_up(const RealMlpLayout& layout, const float* weights, std::size_t i, std::size_t rows) {
    const Layer& layer = layout.layers[i];
    values[i + 1].resize(rows * layer.width);
    for (std::size_t r = 0; r < rows; ++r)
      std::copy_n(weights + layer.start + layer.inputs * layer.width, layer.width,
                  &values[i + 1][r * layer.width]);
    multiply_add({values[i].data(), layout.stride_before(i), 1}, weights + layer.start,
                 values[i + 1].data(), rows, layer.inputs, layer.width);
  }

  /// dropout() gives how to drop the units of a layer.
  template <class DropoutOf>
  void forward(const Embedding& embedding, const RealMlpLayout& layout, const float* weights,
               const CodedRows& rows, std::span<const std::uint32_t> batch,
               const DropoutOf& dropout) {
    embed(embedding, layout, weights, rows, batch);
    for (std::size_t i = 0; i < layout.layers.size(); ++i) {
      add_up(layout, weights, i, batch.size());
      if (i + 1 == layout.layers.size()) break;
      steepness[i].resize(values[i + 1].size());
      activate(values[i + 1], dropout(), steepness[i].data());
    }
  }
};

}  // namespace moot::network
