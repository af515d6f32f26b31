// How the members and the whole system did on rows that they were not fitted on.
#pragma once

#include <cmath>
#include <memory>

#include "moot/sdk/archive.hpp"
#include "system/decisions/held_out_answers.hpp"

namespace moot {

struct FoldScores {
  /// NaN for one that answered no row.
  struct Score {
    double log_loss = std::nan("");
    double error = std::nan("");
    void state(Archive& archive) { archive(log_loss, error); }
  };

  /// Empty if nothing was scored. Where rows come in groups, these are for rows of new groups.
  std::vector<Score> members;
  Score system;
  /// How many independent rows that score rests on; 0 if that is not known.
  double effective_rows = 0;
  /// The system's on rows of groups that the members had seen, if its validation had any.
  Score known_groups;
  /// What the folds kept apart, as SplitRule::in_words() gives it.
  std::string splitting;
  /// Each member's mean weight on the validation rows. Empty if the aggregator shows no weights.
  std::vector<double> weights;
  /// The answers that `system` is the score of, for a report on the model. They tell of single
  /// training rows, so they are never saved, and a loaded model has null.
  std::shared_ptr<const HeldOutAnswers> answers;
};

}  // namespace moot
