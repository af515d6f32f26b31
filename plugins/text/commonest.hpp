// The commonest features of a sparse column, numbered from 0. What reads only these has a bounded
// size, however wide the column is.
#pragma once

#include <algorithm>

#include "moot/transform.hpp"

namespace moot::text {

class Commonest {
 public:
  Commonest() = default;
  /// Counts them in every `step`-th row.
  Commonest(const Input& rows, std::size_t column, std::size_t most, std::size_t step = 1) {
    std::vector<std::uint32_t> counts;
    for (std::size_t r = 0; r < rows.rows(); r += step) {
      for (const std::uint32_t j : rows.sparse(r, column).indices) {
        if (j >= counts.size()) counts.resize(j + 1);
        if (counts[j]++ == 0) indices_.push_back(j);
      }
    }
    std::ranges::stable_sort(indices_, std::greater(), [&](auto j) { return counts[j]; });
    indices_.resize(std::min(indices_.size(), most));
    indices_.shrink_to_fit();
    find_places();
  }

  [[nodiscard]] std::size_t size() const { return indices_.size(); }

  /// Calls use(number, value) for those that the cell has.
  template <class Use>
  void each_in(SparseCell cell, const Use& use) const {
    for (std::size_t i = 0; i < cell.size(); ++i) {
      const std::uint32_t j = cell.indices[i];
      if (j < places_.size() && places_[j] != absent) use(places_[j], cell.values[i]);
    }
  }

  void state(Archive& archive, const InputColumn& column) {
    archive(indices_);
    archive.require(indices_.empty() || std::ranges::max(indices_) < column.width);
    if (archive.loading()) find_places();
  }

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;

  void find_places() {
    places_.assign(indices_.empty() ? 0 : std::ranges::max(indices_) + 1, absent);
    for (std::uint32_t i = 0; i < indices_.size(); ++i) places_[indices_[i]] = i;
  }

  std::vector<std::uint32_t> indices_;
  /// For each index of the column, its number.
  std::vector<std::uint32_t> places_;
};

}  // namespace moot::text
