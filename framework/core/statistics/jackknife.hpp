// How much a metric owes to the choice of test rows, by the delete-a-group jackknife (Kott, 2001):
// the rows are dealt into a few groups, and the metric is found again without each.
#pragma once

#include "core/statistics/prediction_tally.hpp"
#include "core/statistics/significance.hpp"

namespace moot {

class Jackknife {
 public:
  /// The groups depend on the labels alone, so two systems on the same rows are paired.
  Jackknife(std::span<const ScoredRow> rows, Metric metric, Positive positive);

  [[nodiscard]] double score() const { return score_; }
  /// The score without each group.
  [[nodiscard]] const std::vector<double>& replicates() const { return replicates_; }

 private:
  double score_;
  std::vector<double> replicates_;
};

/// Half the width of a 95% interval, from replicates or from differences of them. NaN if any is.
double jackknife_reach(std::span<const double> replicates);

/// Whether a difference between two scores is more than chance, by Student's t.
TestOutcome jackknife_test(double difference, std::span<const double> replicate_differences);

}  // namespace moot
