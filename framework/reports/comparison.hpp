// What a comparison says, for both its summary and its page.
#pragma once

#include "reports/results.hpp"

namespace moot::reports {

class Comparison : public Study {
 public:
  using Study::Study;

  [[nodiscard]] bool spans_data_sets() const { return json.contains("significance"); }
  /// The systems from best to worst: by average rank, then by error, then by log loss.
  [[nodiscard]] std::vector<std::size_t> order() const;
  [[nodiscard]] std::size_t best_on(std::size_t d) const;
  /// The test of two systems, from the `significance` of a data set or of the whole.
  [[nodiscard]] const Json& pair(const Json& significance, std::size_t a, std::size_t b) const;
  [[nodiscard]] bool differ_on(std::size_t d, std::size_t a, std::size_t b) const;
  /// Across the data sets, if there are several.
  [[nodiscard]] bool differ(std::size_t a, std::size_t b) const;

  [[nodiscard]] Verdict verdict() const;

  [[nodiscard]] Table results_table(std::size_t d) const;
  [[nodiscard]] Table team_table(std::size_t d) const;
  [[nodiscard]] Table errors_table() const;
  [[nodiscard]] Table averages_table() const;
  [[nodiscard]] Table pairs_table(const Json& significance) const;

  /// For each distinct team on a data set, the first system that has it.
  [[nodiscard]] std::vector<std::size_t> teams(std::size_t d) const;
};

inline double seconds_of(const Json& result) {
  return number(result, "fit_seconds") + number(result, "predict_seconds");
}

}  // namespace moot::reports
