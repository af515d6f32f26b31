// The best split of one node's rows on one feature.
#pragma once

#include <vector>

#include "classifiers/trees/radix_sort.hpp"
#include "classifiers/trees/shortlist.hpp"

namespace moot {

struct Split {
  /// The sum over both sides of (sum of squared class weights) / weight; higher is purer.
  double score = -1;
  /// The highest rank that goes left, and the lowest that goes right.
  std::uint32_t left = 0;
  std::uint32_t right = 0;
};

class SplitSearch {
 public:
  /// `ranks` lie from `low` to `high`, which differ. A score under `to_beat` may not be the best.
  Split best(const NodeRows& node, const std::uint32_t* ranks, std::uint32_t low,
             std::uint32_t high, double to_beat) {
    const std::size_t range = high - low + 1;
    if (node.min_leaf == 1 && range * node.class_weights.size() <= 4 * node.count + 16) {
      const bool cached = range * node.class_weights.size() <= 1 << 14;
      if (cached || !Shortlist::pays(node)) return by_histogram(node, ranks, low, range);
    }
    if (!Shortlist::pays(node)) return by_sorting(node, ranks, low, range);
    const NodeRows kept = shortlist_.make(node, ranks, low, range, to_beat);
    return by_sorting(kept, shortlist_.ranks(), low, range);
  }

  /// The split that sends ranks up to `left` to the left.
  Split at(const NodeRows& node, const std::uint32_t* ranks, std::uint32_t left) {
    const std::size_t classes = node.class_weights.size();
    bins_.assign(2 * classes, 0.0);
    std::size_t on_right = 0;
    std::uint32_t right = UINT32_MAX;
    for (std::size_t i = 0; i < node.count; ++i) {
      const std::size_t side = ranks[i] > left ? 1 : 0;
      bins_[side * classes + node.labels[i]] += node.weights[i];
      on_right += side;
      // Ranks on the left wrap round to large numbers.
      right = std::min(right, ranks[i] - left - 1);
    }
    if (std::min(on_right, node.count - on_right) < node.min_leaf) return {};
    return {score(node, std::span(bins_.data(), classes)), left, left + 1 + right};
  }

 private:
  static double score(double left_squares, double right_squares, double left, double total) {
    // Boosting weights can be too small to change the total.
    const double right = std::max(total - left, 1e-12 * total);
    return left_squares / left + right_squares / right;
  }

  template <std::size_t Classes>
  static double score(const NodeRows& node, std::span<double, Classes> left) {
    double weight = 0;
    double left_squares = 0;
    double right_squares = 0;
    for (std::size_t k = 0; k < left.size(); ++k) {
      const double right = node.class_weights[k] - left[k];
      weight += left[k];
      left_squares += left[k] * left[k];
      right_squares += right * right;
    }
    return score(left_squares, right_squares, weight, node.weight);
  }

  Split by_histogram(const NodeRows& node, const std::uint32_t* ranks, std::uint32_t low,
                     std::size_t range) {
    const std::size_t classes = node.class_weights.size();
    bins_.assign(range * classes, 0.0);
    occupied_.assign(range, 0);
    double* bins = bins_.data();
    std::uint32_t* occupied = occupied_.data();
    for (std::size_t i = 0; i < node.count; ++i) {
      const std::uint32_t bin = ranks[i] - low;
      bins[bin * classes + node.labels[i]] += node.weights[i];
      occupied[bin] = 1;
    }
    std::size_t used = 0;
    for (std::uint32_t bin = 0; bin < range; ++bin) {
      const std::uint32_t present = occupied[bin];
      occupied[used] = bin;
      used += present;
    }
    // The first bin, which is never empty, gathers all that goes left. With two classes, which is
    // what most nodes come down to, a copy of it stays in registers.
    double pair[2] = {bins[0], bins[1]};
    const auto [best, best_at] = classes == 2 ? best_bin(node, std::span(pair), used)
                                              : best_bin(node, std::span(bins, classes), used);
    return {best, low + occupied[best_at], low + occupied[best_at + 1]};
  }

  /// The best score, and after which of the occupied bins it cuts.
  template <std::size_t Classes>
  [[gnu::always_inline]] std::pair<double, std::size_t> best_bin(const NodeRows& node,
                                                                 std::span<double, Classes> left,
                                                                 std::size_t used) const {
    double best = score(node, left);
    std::size_t best_at = 0;
    for (std::size_t i = 1; i + 1 < used; ++i) {
      const double* bin = &bins_[occupied_[i] * left.size()];
      for (std::size_t k = 0; k < left.size(); ++k) left[k] += bin[k];
      const double value = score(node, left);
      best_at = value > best ? i : best_at;
      best = std::max(best, value);
    }
    return {best, best_at};
  }

  Split by_sorting(const NodeRows& node, const std::uint32_t* ranks, std::uint32_t low,
                   std::size_t range) {
    if (keys_.size() < 2 * node.count) keys_.resize(2 * node.count);
    for (std::size_t i = 0; i < node.count; ++i) keys_[i] = std::uint64_t{ranks[i] - low} << 32 | i;
    const std::uint64_t* keys =
        sort_by_upper_half(keys_.data(), keys_.data() + node.count, node.count, range);
    bins_.assign(node.class_weights.size(), 0.0);
    double* left = bins_.data();
    double left_weight = 0;
    double left_squares = 0;
    double right_squares = node.squares;
    double best = -1;
    std::size_t best_at = 0;
    for (std::size_t i = 0; i + node.min_leaf < node.count; ++i) {
      const auto row = static_cast<std::uint32_t>(keys[i]);
      const std::uint32_t k = node.labels[row];
      const double weight = node.weights[row];
      left_squares += weight * (2 * left[k] + weight);
      left[k] += weight;
      right_squares -= weight * (2 * (node.class_weights[k] - left[k]) + weight);
      left_weight += weight;
      const double value = score(left_squares, right_squares, left_weight, node.weight);
      const bool better =
          (value > best) & (keys[i] >> 32 != keys[i + 1] >> 32) & (i + 1 >= node.min_leaf);
      best_at = better ? i : best_at;
      best = better ? value : best;
    }
    return {best, low + static_cast<std::uint32_t>(keys[best_at] >> 32),
            low + static_cast<std::uint32_t>(keys[best_at + 1] >> 32)};
  }

  Shortlist shortlist_;
  std::vector<std::uint64_t> keys_;
  std::vector<double> bins_;
  std::vector<std::uint32_t> occupied_;
};

}  // namespace moot
