// Fitting a model within a time limit.
#pragma once

#include "moot/host/model.hpp"
#include "system/team/team_fit.hpp"

namespace moot {

struct TimeLimit {
  double seconds = 0;
  /// Null, or a flag that ends the time at once.
  const std::atomic<bool>* finish = nullptr;
  bool reports_progress = false;
};

/// Makes a whole model of a team. The system says which rows and members that has, so that fitting
/// it with no limit gives the same. One that is `in_haste` takes the quick way to its scores.
using CompleteModel = std::function<Model(const System&, FittedTeam, bool in_haste)>;

Model fit_within(const TimeLimit& limit, const System& system, const WeightedRows& rows,
                 const FitSettings& settings, const CompleteModel& complete);

}  // namespace moot
