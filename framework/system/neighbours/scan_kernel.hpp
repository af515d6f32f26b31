// The SIMD part of Scan, dispatched at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace moot {

/// Points are stored in panels of this many.
inline constexpr std::size_t panel_width = 32;
inline constexpr std::size_t most_scanned_neighbours = 400;

/// What a word of a point and the same word of a query add to a score. A word holds one float32 or
/// two int16.
enum class ScanTerm : std::uint8_t { float_product, float_gap, short_products };

struct alignas(64) PanelLine {
  std::uint32_t lanes[panel_width];
};

/// The score of a point for a query is the point's start plus a term for each word.
struct ScanJob {
  ScanTerm term;
  /// Per panel, a line of starts (float32, or int32 for shorts) and then a line per word.
  const PanelLine* panels;
  std::size_t panel_count;
  std::size_t words;
  /// query_count x words.
  const std::uint32_t* queries;
  std::size_t query_count;
  std::size_t k;
  /// The highest score that a true neighbour of a query can have, given that k points score at most
  /// `kth`.
  std::function<float(std::size_t query, float kth)> limit;
  std::vector<std::uint32_t>* found;
};

void scan_panels(const ScanJob& job);

}  // namespace moot
