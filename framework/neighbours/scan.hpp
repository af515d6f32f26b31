// Candidates for the nearest neighbours in many dimensions: a float32 scan of all points, with a
// bound on its rounding wide enough that no true neighbour is missed.
#pragma once

#include <cstdint>
#include <vector>

#include "moot/sdk/matrix.hpp"
#include "neighbours/scan_kernel.hpp"

namespace moot {

class Scan {
 public:
  explicit Scan(Matrix<const double> points);

  /// Replaces a point, or appends one.
  void put(std::size_t slot, std::span<const double> point);

  /// Appends to found[q] at least the k nearest points of query q and all that tie with them; or
  /// nothing, where float32 cannot hold the values.
  void candidates(Matrix<const double> queries, std::size_t k,
                  std::vector<std::uint32_t>* found) const;

 private:
  /// Writes the centred, scaled values, `stride` apart, and returns their squared length.
  double convert(std::span<const double> values, double factor, float* out,
                 std::size_t stride) const;

  std::size_t columns_;
  std::vector<double> centre_;
  double scale_ = 1;
  double rounding_;
  bool usable_ = true;
  /// Per panel, a line of squared lengths and then a line per column.
  std::vector<PanelLine> lines_;
};

}  // namespace moot
