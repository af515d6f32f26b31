// A number for each feature of one part and each class. It grows to the highest feature that it has
// met, and any later one has zeros.
#pragma once

#include "classifiers/sparse/parts.hpp"

namespace moot::sparse {

class ClassTable {
 public:
  explicit ClassTable(std::size_t classes = 2) : stride_(stride_for(classes)) {}

  /// The numbers of one feature, and an array of scores, are padded to this length.
  static std::size_t stride_for(std::size_t classes) {
    return classes <= 2 ? 2 : (classes + 3) / 4 * 4;
  }
  [[nodiscard]] std::size_t features() const { return cells_.size() / stride_; }
  std::span<float> operator[](std::size_t feature) { return {&cells_[feature * stride_], stride_}; }
  std::span<const float> operator[](std::size_t feature) const {
    return {&cells_[feature * stride_], stride_};
  }

  /// Grows to hold every feature of the cell.
  void admit(SparseCell cell) {
    constexpr std::size_t most_cells = 500'000'000;
    const std::size_t needed =
        cell.size() == 0 ? 0 : (std::ranges::max(cell.indices) + 1UL) * stride_;
    if (needed > most_cells)
      throw std::runtime_error("features x classes pass the limit of 500 million weights");
    if (needed > cells_.size()) cells_.resize(needed);
  }

  /// The same for one part of many rows, in one step.
  void admit(std::span<const Example> rows, std::size_t part) {
    std::optional<std::uint32_t> highest;
    for (const Example& row : rows) {
      for (const std::uint32_t j : row.parts[part].indices)
        highest = std::max(highest.value_or(0), j);
    }
    if (highest) admit({{&*highest, 1}, {}});
  }

  /// scores[k] += the sum over the cell's features of value x the number for class k.
  void add_scores(SparseCell cell, float* scores) const {
    const std::size_t known = features();
    const auto add_feature = [&](std::size_t i, float* sums, std::size_t stride) {
      if (cell.indices[i] < known)
        add(cell.values[i], &cells_[cell.indices[i] * stride], sums, stride);
    };
    with_stride([&]<class Stride>(Stride stride) {
      std::size_t i = 0;
      if constexpr (!std::is_integral_v<Stride>) {
        // Each sum waits on the one before, so several go side by side.
        float sums[4][Stride::value] = {};
        for (; i + 4 <= cell.size(); i += 4) {
#pragma GCC unroll 4
          for (std::size_t way = 0; way < 4; ++way) add_feature(i + way, sums[way], stride);
        }
        for (const float* own : sums) add(1, own, scores, stride);
      }
      for (; i < cell.size(); ++i) add_feature(i, scores, stride);
    });
  }

  /// The number for class k += value x the feature's factor x step[k], for admitted features.
  void add_step(SparseCell cell, const float* factors, const float* step) {
    with_stride([&](auto stride) {
      for (std::size_t i = 0; i < cell.size(); ++i) {
        const std::size_t j = cell.indices[i];
        add(cell.values[i] * factors[j], step, &cells_[j * stride], stride);
      }
    });
  }

  void scale_by(float factor) {
    for (float& cell : cells_) cell *= factor;
  }

  void make_room_for(std::size_t classes) {
    ClassTable wider(classes);
    if (wider.stride_ == stride_) return;
    wider.cells_.resize(features() * wider.stride_);
    for (std::size_t j = 0; j < features(); ++j) std::ranges::copy((*this)[j], wider[j].begin());
    *this = std::move(wider);
  }

  void state(Archive& archive) {
    archive(cells_);
    archive.require(cells_.size() % stride_ == 0 &&
                    std::ranges::all_of(cells_, [](float x) { return std::abs(x) < 1e15F; }));
  }

 private:
  static void add(float factor, const float* __restrict from, float* __restrict to,
                  std::size_t count) {
    for (std::size_t k = 0; k < count; ++k) to[k] += factor * from[k];
  }

  /// With few classes, a length that the compiler knows keeps the scores in registers.
  template <class Body>
  void with_stride(const Body& body) const {
    simd::widened([&] {
      if (stride_ == 2) return body(std::integral_constant<std::size_t, 2>());
      if (stride_ == 4) return body(std::integral_constant<std::size_t, 4>());
      if (stride_ == 8) return body(std::integral_constant<std::size_t, 8>());
      body(stride_ / 4 * 4);
    });
  }

  std::size_t stride_;
  std::vector<float> cells_;
};

}  // namespace moot::sparse
