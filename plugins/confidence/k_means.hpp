// k-means (Lloyd, 1982), seeded by k-means++ (Arthur and Vassilvitskii, 2007).
#pragma once

#include <vector>

#include "common/probability.hpp"
#include "moot/sdk/archive.hpp"
#include "moot/sdk/random.hpp"

namespace moot {

class KMeans {
 public:
  KMeans(std::size_t clusters, std::size_t features)
      : features_(features), centres_(clusters * features) {
    if (features == 0) throw std::runtime_error("clusters need features, and the data has none");
  }

  [[nodiscard]] std::size_t clusters() const { return centres_.size() / features_; }

  /// The best of a few starts. They depend on the rows alone, so that two measures of one system
  /// find the same clusters.
  void fit(Matrix<const double> rows) {
    double least = HUGE_VAL;
    for (std::uint64_t start = 0; start < 4 && !rows.empty(); ++start) {
      KMeans trial = *this;
      trial.seed(rows, Random(start));
      const double spread = trial.converge(rows);
      if (spread < least) std::tie(least, centres_) = std::pair(spread, trial.centres_);
    }
  }

  [[nodiscard]] std::size_t cluster_of(std::span<const double> row) const {
    return nearest(row, clusters()).second;
  }
  void state(Archive& archive) { archive.fixed(centres_); }

 private:
  /// The squared distance to the nearest of the first `among` centres, and its number.
  [[nodiscard]] std::pair<double, std::size_t> nearest(std::span<const double> row,
                                                       std::size_t among) const {
    std::pair<double, std::size_t> best(HUGE_VAL, 0);
    for (std::size_t c = 0; c < among; ++c) {
      const auto square = [&](std::size_t j) {
        return std::pow(row[j] - centres_[c * features_ + j], 2);
      };
      best = std::min(best, {fold(features_, 0, square, std::plus()), c});
    }
    return best;
  }

  void seed(Matrix<const double> rows, Random random) {
    std::vector<double> running(rows.rows());
    for (std::size_t c = 0; c < clusters(); ++c) {
      double total = 0;
      for (std::size_t r = 0; r < rows.rows(); ++r)
        running[r] = total += c == 0 ? 1 : nearest(rows.row(r), c).first;
      const std::size_t drawn =
          std::ranges::upper_bound(running, random.uniform() * total) - running.begin();
      std::ranges::copy(rows.row(std::min(drawn, rows.rows() - 1)), &centres_[c * features_]);
    }
  }

  /// Returns the sum of squared distances.
  double converge(Matrix<const double> rows) {
    double before = HUGE_VAL;
    for (int round = 0; round < 100; ++round) {
      std::vector<double> sums(centres_.size());
      std::vector<double> counts(clusters());
      double spread = 0;
      for (std::size_t r = 0; r < rows.rows(); ++r) {
        const auto [square, c] = nearest(rows.row(r), clusters());
        spread += square;
        ++counts[c];
        for (std::size_t j = 0; j < features_; ++j) sums[c * features_ + j] += rows(r, j);
      }
      for (std::size_t i = 0; i < sums.size(); ++i) {
        if (counts[i / features_] > 0) centres_[i] = sums[i] / counts[i / features_];
      }
      if (spread >= std::exchange(before, spread) * (1 - 1e-5)) break;
    }
    return before;
  }

  std::size_t features_;
  std::vector<double> centres_;
};

}  // namespace moot
