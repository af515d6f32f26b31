// One branch's rows, copied side by side. In a large table the rows of a deep node lie so far apart
// that reading any of them misses the cache; the branch pays that once, and not at every level.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "moot/sdk/matrix.hpp"

namespace moot {

class BranchCopy {
 public:
  static constexpr std::size_t most_rows = 16384;

  /// Takes these rows, and numbers them from 0 in their place.
  void take(std::span<std::uint32_t> rows, Matrix<const std::uint32_t> all_ranks,
            std::span<const std::int32_t> all_labels, std::span<const double> all_weights) {
    // With an odd number of cache lines between them, the columns do not compete for the same sets.
    stride_ = ((rows.size() / 16 + 1) | 1) * 16;
    ranks_.resize(stride_ * all_ranks.columns());
    labels.resize(rows.size());
    weights.resize(rows.size());
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
      const std::span<const std::uint32_t> ahead =
          all_ranks.row(rows[std::min<std::size_t>(i + 16, rows.size() - 1)]);
      __builtin_prefetch(&ahead.front());
      __builtin_prefetch(&ahead.back());
      for (std::size_t j = 0; j < all_ranks.columns(); ++j) {
        ranks_[j * stride_ + i] = all_ranks(rows[i], j);
      }
    }
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
      labels[i] = all_labels[rows[i]];
      weights[i] = all_weights[rows[i]];
      rows[i] = i;
    }
  }

  [[nodiscard]] const std::uint32_t* ranks(std::size_t feature) const {
    return &ranks_[feature * stride_];
  }

  std::vector<std::int32_t> labels;
  std::vector<double> weights;

 private:
  std::size_t stride_ = 0;
  std::vector<std::uint32_t> ranks_;
};

}  // namespace moot
