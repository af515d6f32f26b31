// A number as a network's input: its robust score, z = (x - median) / the interquartile range,
// drawn in softly to z / sqrt(1 + (z / 3)^2).
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "moot/graph.hpp"

namespace moot::network {

inline double quantile_of_sorted(const std::vector<double>& cells, double share) {
  return cells[std::lround(share * (cells.size() - 1))];
}

inline float drawn_in(double score) {
  return static_cast<float>(score / std::sqrt(1 + score * score / 9));
}

struct RobustScale {
  double median = 0;
  /// Half the range, so that a score cannot overflow.
  double spread = 1;

  /// The cells must be sorted, and not all equal.
  static RobustScale of(const std::vector<double>& cells) {
    const double median = quantile_of_sorted(cells, 0.5);
    double spread = quantile_of_sorted(cells, 0.75) / 2 - quantile_of_sorted(cells, 0.25) / 2;
    if (spread == 0) {
      // Most cells are equal, so it takes half the typical distance of the others.
      std::vector<double> distances;
      for (const double cell : cells) {
        if (cell != median) distances.push_back(std::abs(cell / 2 - median / 2));
      }
      std::ranges::nth_element(distances, distances.begin() + distances.size() / 2);
      spread = distances[distances.size() / 2];
    }
    return {median, std::max(spread, 1e-300)};
  }

  [[nodiscard]] double score(double cell) const {
    return std::clamp((cell / 2 - median / 2) / spread, -1e30, 1e30);
  }
};

/// The robust scores of some columns in an ONNX graph. A missing cell has 0.
class RobustScores {
 public:
  void add(std::size_t column, RobustScale scale) {
    columns_.push_back(static_cast<std::int64_t>(column));
    halved_medians_.push_back(scale.median / 2);
    spreads_.push_back(scale.spread);
  }
  [[nodiscard]] bool empty() const { return columns_.empty(); }
  [[nodiscard]] graph::Tensor of(graph::Tensor cells) const {
    const graph::Tensor x = cells.columns(columns_);
    return where(x.is_nan(), 0.0, clamp((x / 2.0 - halved_medians_) / spreads_, -1e30, 1e30));
  }

 private:
  graph::Integers columns_;
  std::vector<double> halved_medians_;
  std::vector<double> spreads_;
};

inline graph::Tensor drawn_in(graph::Tensor score) {
  return score / (score * score / 9.0 + 1.0).apply("Sqrt");
}

}  // namespace moot::network
