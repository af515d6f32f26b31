// The cells of one column from which a network learns how to code it.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "moot/sdk/rows.hpp"

namespace moot::network {

struct ColumnSample {
  /// Without the missing ones.
  std::vector<double> cells;
  bool has_gaps = false;

  /// A category takes all the `used` rows, and a number only their start, so they must be shuffled.
  ColumnSample(const Input& rows, std::span<const std::uint32_t> used, std::size_t column,
               bool is_category) {
    constexpr std::size_t enough_rows = 4000;
    for (const std::uint32_t r :
         is_category ? used : used.first(std::min(used.size(), enough_rows)))
      cells.push_back(rows(r, column));
    has_gaps = std::erase_if(cells, [](double cell) { return std::isnan(cell); }) > 0;
  }
};

}  // namespace moot::network
