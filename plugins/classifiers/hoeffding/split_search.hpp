// The best split of a leaf on each of its columns, by information gain. Numbers are cut at ten
// points of their range, with each class's share on either side taken from its normal distribution
// (Pfahringer, Holmes and Kirkby, 2008). Categories are split one against the rest.
#pragma once

#include <numbers>

#include "classifiers/hoeffding/leaf.hpp"

namespace moot::hoeffding {

struct Split {
  /// In bits.
  double gain = 0;
  std::uint32_t column = 0;
  /// Rows go left up to this number, or with this bin.
  double cut = 0;
  /// The weight of each class on either side.
  std::vector<double> left;
  std::vector<double> right;
};

class SplitSearch {
 public:
  SplitSearch(const Leaf& leaf, std::span<const ColumnUse> uses)
      : leaf_(leaf), left_(leaf.seen.size()), right_(leaf.seen.size()) {
    for (std::size_t i = 0; i < leaf.numbers.size(); ++i) try_number(i);
    std::size_t first_bin = 0;
    for (const std::uint32_t c : leaf.categories) {
      try_category(c, first_bin, uses[c].bins);
      first_bin += uses[c].bins;
    }
  }

  [[nodiscard]] const Split& best() const { return best_; }
  /// That of the best other column, or 0 for no split at all.
  [[nodiscard]] double second_gain() const { return second_gain_; }

 private:
  /// The total weight times the entropy, in nats.
  static double disorder(std::span<const double> counts, double total) {
    double sum = total > 0 ? total * std::log(total) : 0;
    for (const double count : counts) sum -= count > 0 ? count * std::log(count) : 0;
    return sum;
  }

  /// `before` is the disorder of both sides together.
  void consider(std::uint32_t column, double cut, double before) {
    constexpr double least_side = 0.01;
    const double left = sum(left_);
    const double right = sum(right_);
    if (std::min(left, right) <= least_side * (left + right)) return;
    // Rows with a gap in the column are not told apart by it.
    const double gain = (before - disorder(left_, left) - disorder(right_, right)) /
                        sum(leaf_.seen) * std::numbers::log2e;
    const bool is_rival = column != best_.column;
    if (gain > best_.gain) {
      if (is_rival) second_gain_ = best_.gain;
      best_.gain = gain;
      best_.column = column;
      best_.cut = cut;
      best_.left = left_;
      best_.right = right_;
    } else if (is_rival) {
      second_gain_ = std::max(second_gain_, gain);
    }
  }

  void try_number(std::size_t i) {
    constexpr int points = 10;
    const auto of_class = [&](std::size_t k) -> const Moments& {
      return leaf_.moments[k * leaf_.numbers.size() + i];
    };
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::size_t k = 0; k < left_.size(); ++k) {
      low = std::min(low, of_class(k).low);
      high = std::max(high, of_class(k).high);
      left_[k] = of_class(k).weight;
    }
    if (!(low < high)) return;
    const double before = disorder(left_, sum(left_));
    for (int point = 1; point <= points; ++point) {
      const double cut = low + (high - low) * point / (points + 1);
      for (std::size_t k = 0; k < left_.size(); ++k) {
        const Moments& m = of_class(k);
        const double share =
            cut < m.low     ? 0
            : cut >= m.high ? 1
                            : std::erfc((m.mean - cut) * std::sqrt(m.weight / (2 * m.squares))) / 2;
        left_[k] = share * m.weight;
        right_[k] = m.weight - left_[k];
      }
      consider(leaf_.numbers[i], cut, before);
    }
  }

  void try_category(std::uint32_t column, std::size_t first_bin, std::size_t bins) {
    const std::size_t width = leaf_.bin_counts.size() / left_.size();
    const double before = disorder(leaf_.seen, sum(leaf_.seen));
    for (std::size_t bin = 0; bin < bins; ++bin) {
      for (std::size_t k = 0; k < left_.size(); ++k) {
        left_[k] = leaf_.bin_counts[k * width + first_bin + bin];
        right_[k] = std::max(0.0, leaf_.seen[k] - left_[k]);
      }
      consider(column, static_cast<double>(bin), before);
    }
  }

  const Leaf& leaf_;
  std::vector<double> left_;
  std::vector<double> right_;
  Split best_;
  double second_gain_ = 0;
};

}  // namespace moot::hoeffding
