// Numbers the indices that a sparse column has in training from 0, as Levels does for categories.
// So what a classifier keeps follows the values that are stored, however large their indices are.
#pragma once

#include <algorithm>

#include "data/sparse_store.hpp"
#include "data/sparse_text.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {

class SparseCodes {
 public:
  /// The indices must rise.
  explicit SparseCodes(std::vector<std::uint32_t> indices)
      : indices_(std::move(indices)),
        shift_(indices_.empty() ? 0 : std::bit_width(indices_.back() / indices_.size()) + 2) {
    for (std::uint32_t code = 0; code < indices_.size(); ++code)
      starts_.resize(range_of(indices_[code]) + 1, code);
    starts_.push_back(indices_.size());
  }

  [[nodiscard]] const std::vector<std::uint32_t>& indices() const { return indices_; }
  [[nodiscard]] std::size_t width() const { return indices_.size() + spare_codes; }

  [[nodiscard]] double cell_of(std::span<const SparsePair> pairs, SparseStore& store) const {
    const Scratch<std::uint32_t> codes(pairs.size());
    const Scratch<float> values(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      codes[i] = code_of(pairs[i].index);
      values[i] = pairs[i].value;
    }
    return store.add({codes, values});
  }

 private:
  /// Indices that training lacked share these, so that a stream can still learn them. It is a
  /// prime.
  static constexpr std::size_t spare_codes = 131'071;

  [[nodiscard]] std::size_t range_of(std::uint64_t index) const { return index >> shift_; }

  [[nodiscard]] std::uint32_t code_of(std::uint32_t index) const {
    if (const std::size_t range = range_of(index); range + 1 < starts_.size()) {
      const auto end = indices_.begin() + starts_[range + 1];
      const auto found = std::lower_bound(indices_.begin() + starts_[range], end, index);
      if (found != end && *found == index) return found - indices_.begin();
    }
    return indices_.size() + index % spare_codes;
  }

  std::vector<std::uint32_t> indices_;
  /// A search keeps to one range of 2^shift_ indices. This has the first code of each, and the end.
  std::size_t shift_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace moot
