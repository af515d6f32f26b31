// The SIMD part of Scan, dispatched at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace moot {

/// Points are stored in panels of this many, column by column.
inline constexpr std::size_t panel_width = 32;
inline constexpr std::size_t most_scanned_neighbours = 400;

struct alignas(64) PanelLine {
  float lanes[panel_width];
};

/// With e = `rounding`, the score of point x for query q is (1 - e)|x|^2 - 2 q.x in float32, which
/// is within e (|x|^2 + |q|^2) of its exact value.
struct ScanJob {
  const float* panels;
  std::size_t panel_count;
  std::size_t columns;
  /// query_count x columns, times -2.
  const float* queries;
  const double* query_squares;
  std::size_t query_count;
  std::size_t k;
  double rounding;
  std::vector<std::uint32_t>* found;
};

void scan_panels(const ScanJob& job);

}  // namespace moot
