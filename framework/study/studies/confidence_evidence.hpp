// What one system's votes and confidences on some test rows say of its measure.
#pragma once

#include "core/statistics/separation.hpp"
#include "study/studies/fold.hpp"

namespace moot {

/// Every count is of row weights.
struct ConfidenceEvidence {
  /// The rows are dealt into this many parts, with a group's rows together, for a jackknife.
  static constexpr std::size_t parts = 20;

  /// Empty evidence, to add others to.
  ConfidenceEvidence() = default;
  ConfidenceEvidence(const FittedSystem& fitted, const Split& split);
  void add(const ConfidenceEvidence& other);

  std::vector<PairCount> pairs;
  /// The rows by the votes of their leading class, from 0 to the size of the team.
  std::vector<double> rows_by_votes;
  /// Each part has its rows, the system's errors, and those of the plain mean of its members.
  std::array<double, parts> rows{};
  std::array<double, parts> errors{};
  std::array<double, parts> mean_errors{};
};

}  // namespace moot
