// Tests over several data sets that go beyond one pair's Wilcoxon test.
#pragma once

#include "core/statistics/significance.hpp"

namespace moot {

/// The tests on average ranks that follow Friedman's (Demšar, 2006).
class RankTests {
 public:
  RankTests(std::size_t systems, std::size_t data_sets);

  /// The z-test of a difference of two average ranks, before any correction.
  [[nodiscard]] TestOutcome z_test(double difference) const;
  /// Nemenyi's p-value, which allows for all pairs.
  [[nodiscard]] double nemenyi_p(double difference) const;
  /// The least difference that Nemenyi's test calls significant.
  [[nodiscard]] double critical_difference() const;

 private:
  double systems_;
  double standard_error_;
};

/// The Bayesian signed-rank test (Benavoli, Corani, Demšar and Zaffalon, 2017), with a prior of
/// half an observation at zero. For each list of differences it gives the probabilities that they
/// lie mostly below, within and above the region of practical equivalence, from -rope to rope.
/// The lists have one length.
std::vector<std::array<double, 3>> bayesian_signed_rank(
    const std::vector<std::vector<double>>& differences, double rope);

}  // namespace moot
