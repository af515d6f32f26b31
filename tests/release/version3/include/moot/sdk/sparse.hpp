// A cell of a sparse column holds many features, of which only those that are not 0 are stored.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "moot/abi/data.h"

namespace moot {

/// The features come in no order. The values of an index that comes twice add up.
struct SparseCell {
  std::span<const std::uint32_t> indices;
  std::span<const float> values;

  [[nodiscard]] std::size_t size() const { return indices.size(); }

  /// Opens the cell of a sparse column. The result lasts as long as the rows that the cell is from.
  static SparseCell in(double cell) {
    const auto* stored = std::bit_cast<const moot_sparse_cell*>(cell);
    if (stored == nullptr) return {};
    return {{stored->indices, stored->count}, {stored->values, stored->count}};
  }
};

}  // namespace moot
