// Rows in the order of the probability that they were given for one class: what AUC, average
// precision and the curves of a report are made from.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/statistics/metrics.hpp"

namespace moot {

class Ranking {
 public:
  /// Rows of one probability, by their weights: those of the class, and the others.
  struct Step {
    double probability = 0;
    double positives = 0;
    double negatives = 0;

    [[nodiscard]] double weight() const { return positives + negatives; }
  };

  Ranking() = default;
  explicit Ranking(std::vector<Step> steps) : steps_(std::move(steps)) {}

  void add(double probability, bool is_positive, double weight) {
    steps_.push_back({probability, is_positive ? weight : 0, is_positive ? 0 : weight});
  }
  void add(const Ranking& other) {
    steps_.insert(steps_.end(), other.steps_.begin(), other.steps_.end());
  }
  /// Sorts by falling probability, and joins equal ones. If more than `most` steps remain, it joins
  /// neighbours too, but none across a whole per cent, where counts therefore stay exact.
  void consolidate(std::size_t most = SIZE_MAX);

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  // These need consolidate() first.
  [[nodiscard]] Step total() const;
  /// Ties count one half. NaN without both kinds of row.
  [[nodiscard]] double auc() const;
  /// The precision at each step, weighted by the recall that it adds. NaN without a positive row.
  [[nodiscard]] double average_precision() const;

 private:
  std::vector<Step> steps_;
};

/// One ranking for each class, in bounded memory.
class ClassRankings {
 public:
  /// The metrics are exact up to this many rows x classes; beyond, neighbouring rows are joined.
  explicit ClassRankings(std::size_t most_cells) : most_cells_(most_cells) {}

  /// A `label` past the probabilities is of a class that was given none.
  void add(std::span<const double> probabilities, std::size_t label, double weight);
  /// AUC or average precision. A mean over classes leaves out those for which it is undefined.
  [[nodiscard]] double score(Metric metric, Positive positive);
  /// Settled.
  [[nodiscard]] const Ranking& of(std::size_t k);

 private:
  std::size_t most_cells_;
  std::vector<Ranking> rankings_;
  double weight_ = 0;
  bool is_consolidated_ = true;
};

/// The highest of 0, 1, ... 100 per cent that a probability reaches. It compares as a threshold
/// does, which truncating 100 p would not: 100 * 0.29 is under 29.
std::size_t percent_reached(double probability);

}  // namespace moot
