// Which differences between systems are more than chance: of every pair, or of each system and a
// control.
#pragma once

#include "core/statistics/significance.hpp"
#include "study/studies/study_json.hpp"

namespace moot {

class PairTests {
 public:
  /// The names must outlive it.
  PairTests(const std::vector<std::string>& names, const Judging& judging);

  /// Tests the pairs over the splits of one data set.
  [[nodiscard]] Json within(const ScoredExperiment& experiment) const;
  /// `scores` has a row for each data set.
  [[nodiscard]] Json across(const std::vector<std::vector<double>>& scores) const;

 private:
  /// Returns for each pair the first's scores less the second's, and NaN where either is undefined.
  [[nodiscard]] std::vector<std::vector<double>> differences(
      const std::vector<std::vector<double>>& scores) const;
  [[nodiscard]] Json pairs_json(const std::vector<std::vector<double>>& differences,
                                const std::vector<TestOutcome>& outcomes) const;
  void add_rank_tests(Json& significance, const std::vector<std::vector<double>>& scores) const;

  const std::vector<std::string>& names_;
  const MetricInfo& metric_;
  double rope_;
  bool has_control_;
  /// The lower index is first.
  std::vector<std::array<std::size_t, 2>> pairs_;
};

}  // namespace moot
