// The layers of the network, whose weights lie in one array, and the way forward through them.
#pragma once

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

#include "classifiers/network/kernels.hpp"

namespace moot::network {

/// A vector that straddles two cache lines takes twice as long to load.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t line{64};
  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), line));
  }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, line); }
  bool operator==(const LineAllocator&) const = default;
};
using FloatArray = std::vector<float, LineAllocator<float>>;

/// A row of weights for each input, `width` long. All but the first then have a row of biases.
struct Layer {
  std::size_t inputs;
  std::size_t outputs;
  std::size_t width;
  /// In the array of weights.
  std::size_t start;
};

struct Layers {
  Layers(std::size_t inputs, std::size_t hidden_layers, std::size_t units, std::size_t classes) {
    for (std::size_t i = 0; i <= hidden_layers; ++i) {
      const std::size_t outputs = i < hidden_layers ? units : classes;
      const Layer& layer =
          all.emplace_back(Layer{i == 0 ? inputs : units, outputs, padded(outputs), weights});
      weights += (layer.inputs + (i > 0 ? 1 : 0)) * layer.width;
    }
  }

  std::vector<Layer> all;
  std::size_t weights = 0;
};

/// The values of a batch of rows after each layer.
class Activations {
 public:
  void resize(const Layers& layers, std::size_t rows) {
    values_.resize(layers.all.size());
    for (std::size_t i = 0; i < values_.size(); ++i) values_[i].resize(rows * layers.all[i].width);
  }
  FloatArray& operator[](std::size_t layer) { return values_[layer]; }
  FloatArray& last() { return values_.back(); }

  /// entries_of(r) gives row r. dropout() gives null, or a factor for each value of a layer.
  template <class EntriesOf, class Dropout>
  void forward(const Layers& layers, const float* weights, std::size_t rows,
               const EntriesOf& entries_of, const Dropout& dropout) {
    resize(layers, rows);
    std::ranges::fill(values_[0], 0.0F);
    for (std::size_t r = 0; r < rows; ++r)
      gather_rows(entries_of(r), weights, layers.all[0].width,
                  &values_[0][r * layers.all[0].width]);
    for (std::size_t i = 1; i < values_.size(); ++i) {
      const Layer& layer = layers.all[i];
      rectify(values_[i - 1], dropout());
      for (std::size_t r = 0; r < rows; ++r)
        std::copy_n(weights + layer.start + layer.inputs * layer.width, layer.width,
                    &values_[i][r * layer.width]);
      multiply_add({values_[i - 1].data(), layers.all[i - 1].width, 1}, weights + layer.start,
                   values_[i].data(), rows, layer.inputs, layer.width);
    }
  }

 private:
  std::vector<FloatArray> values_;
};

}  // namespace moot::network
