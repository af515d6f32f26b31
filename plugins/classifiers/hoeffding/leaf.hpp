// What a leaf of a Hoeffding tree remembers of the rows that have reached it: their classes, and
// for each of its columns either a normal distribution for each class, or the classes' counts for
// each category. That is enough both to choose a split and to answer by naive Bayes.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/probability.hpp"
#include "moot/sdk/archive.hpp"

namespace moot::hoeffding {

/// Of one class's values in one column of numbers.
struct Moments {
  double weight = 0;
  double mean = 0;
  double squares = 0;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  /// For naive Bayes: 1 / its variance, which is kept above 0.
  double precision = 0;
};

}  // namespace moot::hoeffding

template <>
inline constexpr bool moot::stored_as_bytes<moot::hoeffding::Moments> = true;

namespace moot::hoeffding {

/// How the tree reads one column.
struct ColumnUse {
  /// For numbers: added to every sum of squares.
  double least_squares = 0;
  /// For categories: each level's bin, counted from 1. Bin 0 takes gaps and all other categories.
  std::vector<std::uint8_t> bin_of_level;
  /// 0 for numbers.
  std::uint32_t bins = 0;
  /// A power of two that brings a number's usual steps near 1, whatever its units.
  double scale = 1;

  /// A number as leaves keep it, with a finite square.
  [[nodiscard]] double scaled(double value) const {
    return std::clamp(value * scale, -1e140, 1e140);
  }
  [[nodiscard]] std::size_t bin_of(double code) const {
    return code >= 0 && code < bin_of_level.size() ? bin_of_level[static_cast<std::size_t>(code)]
                                                   : 0;
  }
  void state(Archive& archive) {
    archive(least_squares, bin_of_level, bins, scale);
    archive.require(bin_of_level.empty() || std::ranges::max(bin_of_level) < bins);
  }
};

struct Leaf {
  /// The columns that it watches.
  std::vector<std::uint32_t> numbers;
  std::vector<std::uint32_t> categories;
  /// Of each class: its weight, with that which the leaf was born with, and without.
  std::vector<double> counts;
  std::vector<double> seen;
  /// Classes x numbers.
  std::vector<Moments> moments;
  /// Classes x the bins of all its categories, one column after another.
  std::vector<double> bin_counts;
  /// The weight since it last tried to split.
  double untried = 0;
  /// The weight of the rows that naive Bayes got right, less that which the commonest class did.
  double bayes_lead = 0;

  [[nodiscard]] std::size_t bins(std::span<const ColumnUse> uses) const {
    std::size_t total = 0;
    for (const std::uint32_t c : categories) total += uses[c].bins;
    return total;
  }

  void resize(std::size_t classes, std::span<const ColumnUse> uses) {
    counts.resize(classes);
    seen.resize(classes);
    moments.resize(classes * numbers.size());
    bin_counts.resize(classes * bins(uses));
  }

  /// Welford's update.
  void learn(std::span<const double> row, std::size_t label, double weight,
             std::span<const ColumnUse> uses) {
    counts[label] += weight;
    seen[label] += weight;
    untried += weight;
    Moments* own = moments.data() + label * numbers.size();
    for (const std::uint32_t c : numbers) {
      Moments& m = *own++;
      if (std::isnan(row[c])) continue;
      const double value = uses[c].scaled(row[c]);
      const double gap = value - m.mean;
      m.weight += weight;
      m.mean += gap * (weight / m.weight);
      m.squares += weight * gap * (value - m.mean);
      m.low = std::min(m.low, value);
      m.high = std::max(m.high, value);
      m.precision = 1 / ((std::max(m.squares, 0.0) + uses[c].least_squares) / m.weight +
                         uses[c].least_squares * least_share);
    }
    double* in_bins = bin_counts.data() + label * (bin_counts.size() / counts.size());
    for (const std::uint32_t c : categories) {
      in_bins[uses[c].bin_of(row[c])] += weight;
      in_bins += uses[c].bins;
    }
  }

  /// Writes each class's log probability, less a constant. It must have seen a row.
  void bayes_scores(std::span<const double> row, std::span<const ColumnUse> uses,
                    std::span<double> scores) const {
    const std::size_t width = bin_counts.size() / counts.size();
    for (std::size_t k = 0; k < counts.size(); ++k) {
      scores[k] = impossible;
      if (seen[k] == 0) continue;
      // The square of a product of factors, so that one logarithm serves for many of them.
      double product = counts[k] * counts[k];
      double twice_log = 0;
      const auto multiply = [&](double factor) {
        product *= factor;
        if (product > 1e100 || product < 1e-100) twice_log += std::log(std::exchange(product, 1));
      };
      const Moments* own = moments.data() + k * numbers.size();
      for (const std::uint32_t c : numbers) {
        const Moments& m = *own++;
        if (std::isnan(row[c]) || m.weight == 0) continue;
        const double gap = uses[c].scaled(row[c]) - m.mean;
        twice_log -= std::min(gap * gap * m.precision, farthest_squares);
        multiply(m.precision * uses[c].least_squares);
      }
      const double* in_bins = bin_counts.data() + k * width;
      for (const std::uint32_t c : categories) {
        const double share = (in_bins[uses[c].bin_of(row[c])] + 1) / (seen[k] + uses[c].bins);
        multiply(share * share);
        in_bins += uses[c].bins;
      }
      scores[k] = (twice_log + std::log(product + 1e-300)) / 2;
    }
  }

  void state(Archive& archive) {
    archive(numbers, categories, counts, seen, moments, bin_counts, untried, bayes_lead);
  }

 private:
  /// Of `least_squares`, that which stays in a variance however many rows there are.
  static constexpr double least_share = 1e-3;
  /// One wild cell is not to outweigh all others.
  static constexpr double farthest_squares = 1e4;
};

}  // namespace moot::hoeffding
