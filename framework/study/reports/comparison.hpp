// What a comparison or an evaluation says, for both its summary and its page.
#pragma once

#include "study/reports/results.hpp"
#include "study/reports/shown_metric.hpp"

namespace moot::reports {

class Comparison : public Study {
 public:
  explicit Comparison(const Json& results);

  [[nodiscard]] bool spans_data_sets() const { return json.contains("significance"); }
  /// The systems from best to worst: by average rank, then by the metric, then by log loss.
  [[nodiscard]] std::vector<std::size_t> order() const;
  [[nodiscard]] std::size_t best_on(std::size_t d) const;
  /// The test of two systems, from the `significance` of a data set or of the whole. Null if there
  /// is a control, and neither is that.
  [[nodiscard]] const Json* pair(const Json& significance, std::size_t a, std::size_t b) const;
  [[nodiscard]] bool differ_on(std::size_t d, std::size_t a, std::size_t b) const;
  /// Across the data sets, if there are several.
  [[nodiscard]] bool differ(std::size_t a, std::size_t b) const;
  /// The test that differ() goes by across data sets: "wilcoxon", "ranks" or "nemenyi". Empty if
  /// the data sets are too few for any.
  [[nodiscard]] std::string test_across_sets() const;

  /// True if no metric was asked for, and the error would hide how a rare class fares.
  [[nodiscard]] bool hides_rare_class(std::size_t d) const {
    return data(d).contains("rare") && !json.value("metric_was_named", false);
  }
  [[nodiscard]] Verdict verdict() const;
  /// Returns the verdict without what it says of the folds.
  [[nodiscard]] Verdict verdict_on_scores() const;

  /// Says in a sentence how the systems rank by the metric alone.
  [[nodiscard]] std::string ranking_in_words() const;

  [[nodiscard]] Table results_table(std::size_t d) const;
  /// The metrics that results_table() leaves out.
  [[nodiscard]] Table further_table(std::size_t d) const;
  /// Of the systems that reject rows, have a threshold or give sets; it may have no rows.
  [[nodiscard]] Table decisions_table(std::size_t d) const;
  [[nodiscard]] Table team_table(std::size_t d) const;
  /// Data sets by systems. For a paper it has deviations, and bold in place of a star.
  [[nodiscard]] Table scores_table(bool for_paper) const;
  [[nodiscard]] Table averages_table() const;
  [[nodiscard]] Table pairs_table(const Json& significance) const;
  /// Nemenyi's test, or with a control that on ranks, and the Bayesian one.
  [[nodiscard]] Table further_tests_table() const;

  /// For each distinct team on a data set, the first system that has it.
  [[nodiscard]] std::vector<std::size_t> teams(std::size_t d) const;

  ShownMetric metric;
  std::optional<std::size_t> control;
};

// These two are for a comparison that spans data sets.
Chart critical_difference_chart(const Comparison& study);
void add_tests_across_sets(Page& page, const Comparison& study);

inline double seconds_of(const Json& result) {
  return number(result, "fit_seconds") + number(result, "predict_seconds");
}

}  // namespace moot::reports
