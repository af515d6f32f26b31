// How the members and the whole system did on rows that they were not fitted on.
#pragma once

#include <cmath>

#include "decisions/held_out.hpp"
#include "team/validation.hpp"

namespace moot {

struct FoldScores {
  /// NaN for one that answered no row.
  struct Score {
    double log_loss = std::nan("");
    double error = std::nan("");
    void state(Archive& archive) { archive(log_loss, error); }
  };

  FoldScores() = default;
  /// The validation must have folds, and the system's `answers` be on its rows.
  FoldScores(const Validation& validation, const HeldOutAnswers& answers);

  /// Empty if nothing was scored.
  std::vector<Score> members;
  Score system;

  void state(Archive& archive) { archive(members, system); }
};

}  // namespace moot
