// Scores for each value or range of a column.
#pragma once

#include <map>

#include "core/statistics/prediction_tally.hpp"
#include "data/rows.hpp"
#include "moot/host/compare.hpp"

namespace moot {

/// One system on the test rows of one split that have this value.
struct SegmentScore {
  std::string column;
  std::string value;
  PredictionTally predictions;
  /// The metrics that are defined on these rows, by their keys.
  std::map<std::string, double> metrics;
};

/// A division of some test rows by one column.
struct Segments {
  /// The values or ranges are those of the `whole` table, so that all its splits have the same.
  /// Throws if there is no such column.
  Segments(const std::string& column_name, const Judging& judging, const Dataset& whole,
           const Dataset& test, const RowNumbers& rows);

  std::string column;
  std::vector<std::string> values;
  /// For each of the rows, an index into `values`.
  std::vector<std::uint32_t> of_row;
};

}  // namespace moot
