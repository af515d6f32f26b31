// The parts that the JSON of every study shares.
#pragma once

#include "core/base/json.hpp"
#include "core/config/run_record.hpp"
#include "moot/host/study.hpp"
#include "study/studies/fold_score.hpp"

namespace moot {

/// A data set and how it was split. `rule` is that of any of its splits.
Json experiment_record(const Dataset& data, const Protocol& protocol, const SplitRule& rule);
/// Adds the hashes of the data and of its test set.
void add_hashes(Json& record, const Dataset& data, const Protocol& protocol);

/// A count of rows as a whole number, unless weights have made it a fraction.
Json count_json(double count);
Json boundaries_json(const Boundaries& boundaries);

/// All the systems on split `number`, as one line of JSON that loses nothing.
std::string score_as_text(std::span<const System> systems, const Experiment& experiment,
                          std::size_t number, const Split& split);

/// One data set's splits, in order.
struct ScoredExperiment {
  Json record;
  std::vector<SplitScore> splits;
  /// That its splits were scored for.
  Judging judging{};

  [[nodiscard]] bool has_one_test_set() const {
    return splits.size() == 1 || (record["folds"] == 1 && !record.contains("holdout"));
  }
  /// The defined values, with a mean in place of those of a split that is repeated on the same
  /// rows. Such repeats differ only by their seeds, and add no evidence about the data.
  [[nodiscard]] std::vector<double> of_distinct_splits(std::vector<double> by_split) const;
  /// Test rows / training rows.
  [[nodiscard]] double test_ratio() const;
};

/// Reads what score_as_text() wrote. Throws unless these are all the splits of one experiment.
ScoredExperiment read_scores(const std::vector<std::string>& scores, std::size_t systems);

}  // namespace moot
