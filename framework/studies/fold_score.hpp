// The unit of work in a comparison: all systems on one split.
#pragma once

#include "statistics/metrics.hpp"
#include "studies/boundaries.hpp"
#include "studies/diagnostics.hpp"
#include "studies/splits.hpp"

namespace moot {

/// One system on one split. Counts are of test rows, and but for `lost_to` by their weights.
struct FoldScore {
  PredictionTally predictions;
  TeamTally team;
  double fit_seconds = 0;
  double predict_seconds = 0;
  double majority_errors = 0;
  /// For each system: the rows that it got right and this one got wrong.
  std::vector<std::size_t> lost_to;
  std::vector<std::string> classes;
  std::vector<std::string> member_names;
  /// Empty unless a member has a name of its own.
  std::vector<std::string> member_labels;
  Boundaries boundaries;
};

struct SplitScore {
  std::size_t training_rows = 0;
  std::vector<FoldScore> systems;
};

SplitScore score_fold(std::span<const System> systems, const Dataset& data, const Split& split,
                      bool with_boundaries = false);

/// One system over every split. The result has no names yet.
Result summarise(std::span<const SplitScore> splits, std::size_t system);

/// The sum of one system's tallies.
FoldScore pooled(std::span<const SplitScore> splits, std::size_t system);

}  // namespace moot
