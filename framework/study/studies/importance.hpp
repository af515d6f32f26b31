// Permutation importance (Breiman, 2001), of whole columns as they were read.
#pragma once

#include "study/studies/scorer.hpp"

namespace moot {

struct ColumnImportance {
  std::string column;
  /// By how much the metric gets worse, in the mean over the repeats.
  double importance = 0;
  /// The standard deviation over the repeats.
  double deviation = 0;
  /// Half the width of a 95% interval, which allows for the choice of rows too.
  double reach = 0;
};

struct Importances {
  /// The score with no column shuffled.
  double score = 0;
  /// The columns are in the order of the inputs that were shuffled.
  std::vector<ColumnImportance> columns;
};

/// `rows` are the scorer's. `inputs` are those to shuffle; without any, all are.
Importances permute_columns(const Model& model, const Rows& rows, const Scorer& scorer,
                            Metric metric, std::size_t repeats, std::uint64_t seed,
                            bool reports_progress, RowNumbers inputs = {});

/// Each column's mean over the folds that have it. Their rows differ, so their errors add as
/// squares.
std::vector<ColumnImportance> pooled_over_folds(std::span<const ColumnImportance> of_folds);

/// Draws at most `most` of `count` rows, and returns them in order.
RowNumbers some_rows(std::size_t count, std::size_t most, std::uint64_t seed);

}  // namespace moot
