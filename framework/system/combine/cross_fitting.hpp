// Whatever has learnt from a row's label looks too good on that row. Cross-fitting answers each row
// by a copy that was fitted without the row's fold.
#pragma once

#include "system/combine/combiner.hpp"

namespace moot {

/// True if the system's measures would flatter themselves on their own validation rows. One that is
/// only told its neighbours does not, since the host leaves each row out of its own neighbourhood,
/// unless the row has others of its group there.
bool needs_cross_fitting(const SystemSpec& system, const Validation& validation);

/// Rows x members confidences for the aggregator to learn from. Empty if the rows are too few.
std::vector<double> cross_fitted_confidences(const Combiner& fitted, const Validation& validation);

struct CrossFittedAnswers {
  /// The validation rows that have an answer, in order. Under a time order the earliest have none.
  RowNumbers rows;
  /// The probabilities of those rows, rows x classes.
  std::vector<double> probabilities;
};

/// The answers of measures and aggregators that were fitted without them.
CrossFittedAnswers cross_fitted_answers(const Combiner& fitted, const Validation& validation);

}  // namespace moot
