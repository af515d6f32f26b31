// Judges candidate features before any is kept. A few small trees are fitted to a sample of the
// rows. They rank the columns, and what they leave unexplained shows what a new feature would add.
#pragma once

#include <algorithm>
#include <vector>

#include "moot/sdk/component.hpp"
#include "moot/sdk/rows.hpp"

namespace moot::features {

class Screen {
 public:
  Screen(Host host, const Training& training, std::span<const InputColumn> inputs,
         std::size_t most_rows, std::uint64_t seed);

  /// The rows of the sample are in random order. There are none if it has under two classes.
  [[nodiscard]] std::size_t rows() const { return numbers_.size(); }
  [[nodiscard]] std::vector<double> column(std::size_t input) const;
  /// The inputs that vary, the most useful first.
  [[nodiscard]] std::span<const std::uint32_t> ranked() const { return ranked_; }

  /// What splitting the first rows into 32 equal bins of these values would gain, in standard
  /// deviations above what a feature of noise gains. NaN has a bin of its own.
  [[nodiscard]] double gain_of_values(std::span<const double> values) const;
  /// How alike the residuals of rows in the same group are, in standard deviations above chance.
  /// Each row has a group below `groups`.
  [[nodiscard]] double gain_of_groups(std::span<const std::uint32_t> group_of,
                                      std::size_t groups) const;

 private:
  void fit_trees(Host host, std::span<const InputColumn> inputs, std::vector<std::uint32_t> labels,
                 std::vector<float> weights, std::uint64_t seed);

  std::size_t width_;
  std::vector<std::uint32_t> numbers_;
  /// By row, and then by input.
  std::vector<double> cells_;
  std::vector<std::uint32_t> ranked_;
  std::size_t scores_ = 0;
  /// By row, a gradient and a hessian for each score.
  std::vector<float> residuals_;
};

}  // namespace moot::features
