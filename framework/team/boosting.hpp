// AdaBoost for several classes: SAMME (Zhu, Zou, Rosset and Hastie, 2009).
#pragma once

#include <span>
#include <vector>

#include "data/row_buffer.hpp"

namespace moot {

class Boosting {
 public:
  /// Over `rows`, some of those that `labels` describes.
  Boosting(RowNumbers rows, const std::vector<std::int32_t>& labels, std::size_t classes);

  /// Scales a member's row counts by the present weights, keeping their total.
  void weigh(std::vector<double>& counts) const;
  /// Takes the latest member's votes on `rows`, reweighs the rows, and returns that member's
  /// weight.
  double learn(std::span<const std::int32_t> votes);

 private:
  RowNumbers rows_;
  std::vector<std::int32_t> labels_;
  std::size_t classes_;
  /// One per entry of rows_; they average 1.
  std::vector<double> weights_;
};

}  // namespace moot
