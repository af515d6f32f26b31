// The values and ranges of columns in which a model does worse than overall.
//
// Among hundreds of segments, some always look bad by chance, and the worst looks worse than it is.
// So one half of the rows chooses a few segments. The other half tests only those, and gives their
// figures.
#pragma once

#include "core/base/json.hpp"
#include "data/splitting/weighted_rows.hpp"
#include "moot/host/model.hpp"
#include "system/decisions/held_out_answers.hpp"

namespace moot {

/// Gives the number of segments that were `searched`, the `rows`, `log_loss` and `error` of the
/// testing half, and the same for each segment that is `confirmed`, the weakest first. The answers
/// must know their rows' numbers in the table, of which `rows` has all.
Json weak_segments(const Model& model, const WeightedRows& rows, const HeldOutAnswers& answers);

}  // namespace moot
