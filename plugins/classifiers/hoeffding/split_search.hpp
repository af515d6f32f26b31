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
  /// Rows go left up to this scaled number, or with this bin.
  double cut = 0;
  /// The weight of each class on either side.
  std::vector<double> left;
  std::vector<double> right;
};

class SplitSearch {
 public:
  SplitSearch(const Leaf& leaf, std::span<const ColumnUse> uses)
      : leaf_(leaf), classes_(leaf.seen.size()) {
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
  /// Weighs a column's cuts. `whole` has the classes' weights in the column, and `lefts` those that
  /// each cut sends left. The logarithms of all the cuts are taken in one call, which is
  /// vectorised.
  template <class CutAt>
  void consider(std::uint32_t column, std::span<const double> whole, Matrix<const double> lefts,
                const CutAt& cut_at) {
    constexpr double least_side = 0.01;
    // A side is the classes' weights and then their total. The two of each cut come before the
    // whole.
    const std::size_t sides = 2 * lefts.rows() + 1;
    const Scratch<double> memory(2 * sides * (classes_ + 1));
    const Matrix<double> weights(memory.data(), sides, classes_ + 1);
    const Matrix<double> logs(&memory[memory.size() / 2], sides, classes_ + 1);
    for (std::size_t s = 0; s < sides; ++s) {
      double total = 0;
      for (std::size_t k = 0; k < classes_; ++k) {
        const double left = s + 1 < sides ? lefts(s / 2, k) : whole[k];
        total += weights(s, k) = s % 2 == 0 ? left : std::max(0.0, whole[k] - left);
      }
      weights(s, classes_) = total;
    }
    for (std::size_t i = 0; i < memory.size() / 2; ++i) logs.data()[i] = memory[i] + 1e-300;
    simd::log({logs.data(), memory.size() / 2});
    // A side's weight times its entropy, in nats.
    const auto disorder = [&](std::size_t s) {
      return weights(s, classes_) * logs(s, classes_) -
             dot(weights.row(s).first(classes_), logs.row(s));
    };

    const double before = disorder(sides - 1);
    // Rows with a gap in the column are not told apart by it.
    const double to_bits = std::numbers::log2e / sum(leaf_.seen);
    double best_gain = 0;
    std::size_t best = 0;
    for (std::size_t s = 0; s + 1 < sides; s += 2) {
      const bool is_lopsided = std::min(weights(s, classes_), weights(s + 1, classes_)) <=
                               least_side * weights(sides - 1, classes_);
      const double gain = is_lopsided ? 0 : (before - disorder(s) - disorder(s + 1)) * to_bits;
      best = gain > best_gain ? s : best;
      best_gain = std::max(best_gain, gain);
    }
    second_gain_ = std::max(second_gain_, std::min(best_gain, best_.gain));
    if (best_gain <= best_.gain) return;
    best_.gain = best_gain;
    best_.column = column;
    best_.cut = cut_at(best / 2);
    best_.left.assign(&weights(best, 0), &weights(best, classes_));
    best_.right.assign(&weights(best + 1, 0), &weights(best + 1, classes_));
  }

  /// Turns each x into the share erfc(x) / 2, to 1e-7 (Abramowitz and Stegun, 7.1.26).
  static void upper_tails(std::span<double> values) {
    const Scratch<double> bells(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) bells[i] = -values[i] * values[i];
    simd::exp(bells);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double t = 1 / (1 + 0.3275911 * std::abs(values[i]));
      double series = 1.061405429;
      for (const double term : {-1.453152027, 1.421413741, -0.284496736, 0.254829592})
        series = series * t + term;
      values[i] = 0.5 - std::copysign(0.5 - series * t * bells[i] / 2, values[i]);
    }
  }

  void try_number(std::size_t i) {
    constexpr std::size_t points = 10;
    const auto of_class = [&](std::size_t k) -> const Moments& {
      return leaf_.moments[k * leaf_.numbers.size() + i];
    };
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::size_t k = 0; k < classes_; ++k) {
      low = std::min(low, of_class(k).low);
      high = std::max(high, of_class(k).high);
    }
    if (!(low < high)) return;
    const double step = (high - low) / (points + 1);
    const auto cut_at = [&](std::size_t point) { return low + step * static_cast<int>(point + 1); };

    const Scratch<double> memory((points + 1) * classes_);
    const Matrix<double> lefts(memory.data(), points, classes_);
    const std::span<double> whole(&memory[points * classes_], classes_);
    for (std::size_t k = 0; k < classes_; ++k) {
      const Moments& m = of_class(k);
      const double scale = std::sqrt(m.weight / (2 * std::max(m.squares, 1e-300)));
      for (std::size_t point = 0; point < points; ++point)
        lefts(point, k) = std::clamp((m.mean - cut_at(point)) * scale, -10.0, 10.0);
      whole[k] = m.weight;
    }
    upper_tails({lefts.data(), points * classes_});
    for (std::size_t k = 0; k < classes_; ++k) {
      const Moments& m = of_class(k);
      for (std::size_t point = 0; point < points; ++point) {
        const double cut = cut_at(point);
        lefts(point, k) = m.weight * (cut < m.low ? 0 : cut >= m.high ? 1 : lefts(point, k));
      }
    }
    consider(leaf_.numbers[i], whole, lefts, cut_at);
  }

  void try_category(std::uint32_t column, std::size_t first_bin, std::size_t bins) {
    const std::size_t width = leaf_.bin_counts.size() / classes_;
    const Scratch<double> memory(bins * classes_);
    const Matrix<double> lefts(memory.data(), bins, classes_);
    for (std::size_t bin = 0; bin < bins; ++bin) {
      for (std::size_t k = 0; k < classes_; ++k)
        lefts(bin, k) = leaf_.bin_counts[k * width + first_bin + bin];
    }
    consider(column, leaf_.seen, lefts, [](std::size_t bin) { return static_cast<double>(bin); });
  }

  const Leaf& leaf_;
  std::size_t classes_;
  Split best_;
  double second_gain_ = 0;
};

}  // namespace moot::hoeffding
