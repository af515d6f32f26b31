// How the members and the whole system did on rows that they were not fitted on.
#pragma once

#include <cmath>

#include "moot/sdk/archive.hpp"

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
};

}  // namespace moot
