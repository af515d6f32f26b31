// A number as a network's input: its robust score, z = (x - median) / the interquartile range,
// drawn in softly to z / sqrt(1 + (z / 3)^2).
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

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

}  // namespace moot::network
