// The probability from which one class is best given as the answer.
#pragma once

#include "core/statistics/metrics.hpp"
#include "moot/host/decision.hpp"
#include "system/decisions/held_out_answers.hpp"

namespace moot {

/// Tries every cut between two of the rows' probabilities for the rule's `thresholded` class, and
/// returns the middle of the best one; of equals, the highest. The metric must judge answers.
double best_threshold(const HeldOutAnswers& answers, DecisionRule rule, Metric metric);

}  // namespace moot
