// Spares a large node most of its sorting. Its rows are counted in bins of neighbouring ranks; a
// bound shows that most bins cannot hold the best split; and each run of those shrinks to one row
// per class. What is left has the same best split.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "classifiers/trees/node_rows.hpp"

namespace moot {

class Shortlist {
 public:
  static bool pays(const NodeRows& node) {
    return node.min_leaf == 1 && node.count >= 128 * (node.class_weights.size() + 1);
  }

  /// The rows that matter to any split that scores `to_beat` or more.
  NodeRows make(const NodeRows& node, const std::uint32_t* ranks, std::uint32_t low,
                std::size_t range, double to_beat) {
    const std::size_t classes = node.class_weights.size();
    const std::size_t most = std::min<std::size_t>(node.count / (6 * classes), 1024);
    const unsigned shift = std::bit_width((range - 1) / most);
    const std::size_t bins = ((range - 1) >> shift) + 1;
    weights_.assign(bins * classes, 0.0);
    for (std::size_t i = 0; i < node.count; ++i) {
      weights_[((ranks[i] - low) >> shift) * classes + node.labels[i]] += node.weights[i];
    }
    find_open_bins(node, bins, to_beat);

    if (ranks_.size() < 2 * node.count) {
      for (auto* buffer : {&ranks_, &labels_}) buffer->resize(2 * node.count);
      kept_weights_.resize(2 * node.count);
    }
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < node.count; ++i) {
      labels_[count] = i;
      count += open_[(ranks[i] - low) >> shift];
    }
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t row = labels_[i];
      put(i, ranks[row], node.labels[row], node.weights[row]);
    }
    for (std::size_t bin = 0; bin < bins; ++bin) {
      if (open_[bin] != 0) continue;
      double* weights = &weights_[bin * classes];
      const bool run_goes_on = bin + 1 < bins && open_[bin + 1] == 0;
      for (std::uint32_t k = 0; k < classes; ++k) {
        if (run_goes_on) {
          weights[classes + k] += weights[k];
        } else if (weights[k] > 0) {
          put(count++, low + (bin << shift), k, weights[k]);
        }
      }
    }
    NodeRows kept = node;
    kept.count = count;
    kept.labels = labels_.data();
    kept.weights = kept_weights_.data();
    return kept;
  }

  /// Of the rows that make() gave.
  [[nodiscard]] const std::uint32_t* ranks() const { return ranks_.data(); }

 private:
  void put(std::size_t place, std::uint32_t rank, std::uint32_t label, double weight) {
    ranks_[place] = rank;
    labels_[place] = label;
    kept_weights_[place] = weight;
  }

  /// A side with class weights w and shares p scores f(w) = sum w_k^2 / |w|. Adding d to it gives
  /// exactly f(w) + sum (2 p_k - sum p^2) d_k + sum (d_k - |d| p_k)^2 / (|w| + |d|), and likewise
  /// taking d away. Each part is bounded over all d from nothing to the whole bin.
  void find_open_bins(const NodeRows& node, std::size_t bins, double to_beat) {
    const std::size_t classes = node.class_weights.size();
    const double sliver = 1e-6 * node.weight;
    left_.assign(classes, 0.0);
    bounds_.resize(bins);
    double left_weight = 0;
    for (std::size_t bin = 0; bin < bins; ++bin) {
      const double* own = &weights_[bin * classes];
      double weight = 0;
      double left_squares = 0;
      double right_squares = 0;
      for (std::size_t k = 0; k < classes; ++k) {
        weight += own[k];
        left_squares += left_[k] * left_[k];
        right_squares += (node.class_weights[k] - left_[k]) * (node.class_weights[k] - left_[k]);
      }
      const double right_weight = node.weight - left_weight;
      bounds_[bin] = HUGE_VAL;
      if (left_weight > sliver && right_weight - weight > sliver) {
        const double per_left = 1 / left_weight;
        const double per_right = 1 / right_weight;
        const double start = left_squares * per_left + right_squares * per_right;
        const double purer =
            left_squares * per_left * per_left - right_squares * per_right * per_right;
        double slope = 0;
        double left_bend = 0;
        double right_bend = 0;
        for (std::size_t k = 0; k < classes; ++k) {
          const double p = left_[k] * per_left;
          const double q = (node.class_weights[k] - left_[k]) * per_right;
          const auto stray = [&](double share) {
            const double most = std::max(own[k] * (1 - share), (weight - own[k]) * share);
            return most * most;
          };
          slope += std::max(0.0, 2 * (p - q) - purer) * own[k];
          left_bend += stray(p);
          right_bend += stray(q);
        }
        bounds_[bin] = start + slope + left_bend * per_left + right_bend / (right_weight - weight);
        to_beat = std::max(to_beat, start);
      }
      left_weight += weight;
      for (std::size_t k = 0; k < classes; ++k) left_[k] += own[k];
    }
    open_.resize(bins);
    for (std::size_t bin = 0; bin < bins; ++bin) {
      open_[bin] = bounds_[bin] >= to_beat - 1e-9 * node.weight ? 1 : 0;
    }
  }

  /// bins x classes.
  std::vector<double> weights_;
  std::vector<double> left_;
  std::vector<double> bounds_;
  std::vector<std::uint32_t> open_;
  std::vector<std::uint32_t> ranks_;
  std::vector<std::uint32_t> labels_;
  std::vector<double> kept_weights_;
};

}  // namespace moot
