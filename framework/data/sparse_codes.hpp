// Numbers the indices that a sparse column has in training from 0, as Levels does for categories.
// So what a classifier keeps follows the values that are stored, however large their indices are.
#pragma once

#include <unordered_map>

#include "data/sparse_store.hpp"
#include "data/sparse_text.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {

class SparseCodes {
 public:
  SparseCodes() = default;
  explicit SparseCodes(std::span<const std::uint32_t> indices) {
    for (const std::uint32_t index : indices) add(index);
  }

  void add(std::uint32_t index) {
    if (codes_.try_emplace(index, indices_.size()).second) indices_.push_back(index);
  }
  /// In the order of their codes.
  [[nodiscard]] const std::vector<std::uint32_t>& indices() const { return indices_; }
  [[nodiscard]] std::size_t width() const { return indices_.size() + spare_codes; }

  [[nodiscard]] double cell_of(std::span<const SparsePair> pairs, SparseStore& store) const {
    const Scratch<std::uint32_t> codes(pairs.size());
    const Scratch<float> values(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto known = codes_.find(pairs[i].index);
      codes[i] =
          known != codes_.end() ? known->second : indices_.size() + pairs[i].index % spare_codes;
      values[i] = pairs[i].value;
    }
    return store.add({codes, values});
  }

 private:
  /// Indices that training lacked share these, so that a stream can still learn them. It is a
  /// prime.
  static constexpr std::size_t spare_codes = 131'071;

  std::vector<std::uint32_t> indices_;
  std::unordered_map<std::uint32_t, std::uint32_t> codes_;
};

}  // namespace moot
