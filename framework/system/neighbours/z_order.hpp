// Morton's Z-order: a numbering of space in which close points mostly have close numbers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "moot/sdk/matrix.hpp"

namespace moot {

/// Each column is halved again and again at its quantiles, so that far outliers do not crowd the
/// other points into one cell. A point's place lists the halves that it lies in, column by column.
class ZOrder {
 public:
  /// There must be at least one point, and at most 20 columns.
  explicit ZOrder(Matrix<const double> points)
      : halvings_(std::min<std::size_t>(20 / points.columns(), 10)) {
    const std::size_t cells = std::size_t{1} << halvings_;
    std::vector<double> sample(std::min<std::size_t>(points.rows(), 2048));
    for (std::size_t j = 0; j < points.columns(); ++j) {
      for (std::size_t i = 0; i < sample.size(); ++i)
        sample[i] = points(i * points.rows() / sample.size(), j);
      std::ranges::sort(sample);
      for (std::size_t cell = 0; cell < cells; ++cell)
        edges_.push_back(sample[cell * sample.size() / cells]);
    }
  }

  /// Below 2^20.
  [[nodiscard]] std::uint64_t place_of(std::span<const double> point) const {
    std::uint64_t place = 0;
    for (std::size_t j = 0; j < point.size(); ++j) {
      const double* edge = &edges_[j << halvings_];
      for (std::size_t level = halvings_; level-- > 0;) {
        const std::uint64_t is_upper = point[j] >= edge[std::size_t{1} << level] ? 1 : 0;
        edge += is_upper << level;
        place |= is_upper << (level * point.size() + j);
      }
    }
    return place;
  }

 private:
  std::size_t halvings_;
  /// columns x cells: where each cell starts.
  std::vector<double> edges_;
};

}  // namespace moot
