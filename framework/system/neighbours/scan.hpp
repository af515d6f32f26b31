// Candidates for the nearest neighbours in many dimensions: a scan of all points in low precision,
// with a bound on its rounding wide enough that no true neighbour is missed.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <variant>
#include <vector>

#include "system/neighbours/metric.hpp"
#include "system/neighbours/scan_codes.hpp"

namespace moot {

class Scan {
 public:
  enum class Points : std::uint8_t { fixed, changing };
  Scan(Matrix<const double> points, const DistanceMetric& metric, Points how);

  /// Replaces a point, or appends one. For changing points only.
  void put(std::size_t slot, std::span<const double> point);

  /// Appends to found[q] at least the k nearest points of query q and all that tie with them; or
  /// nothing, where no code can hold the values. `points` are those of the scan.
  void candidates(Matrix<const double> points, Matrix<const double> queries, std::size_t k,
                  std::vector<std::uint32_t>* found) const;

 private:
  template <class Code>
  void fill(Matrix<const double> points, const Extent& extent);
  /// Whether a few of the points, as queries, leave few candidates.
  [[nodiscard]] bool is_selective(Matrix<const double> points) const;

  std::variant<FloatCode, ManhattanCode, GridCode> code_;
  std::vector<PanelLine> lines_;

  /// Beside a grid, the points in float32 for queries beyond its edge. The first of those makes it.
  struct BeyondGrid {
    std::once_flag is_made;
    FloatCode code;
    std::vector<PanelLine> lines;
  };
  std::shared_ptr<BeyondGrid> beyond_grid_;
};

}  // namespace moot
