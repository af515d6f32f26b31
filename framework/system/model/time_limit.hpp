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

/// What follows the fit of a team.
struct LaterSteps {
  /// Makes a model of a team. The system says which rows and members that has, so that fitting it
  /// with no limit gives the same. One that is `in_haste` takes the quick way to its scores.
  std::function<Model(const System&, FittedTeam, bool in_haste)> complete;
  /// Adds what a model remembers of the whole table, which takes as long for any sample.
  std::function<void(Model&)> describe_table;
};

/// Does what tuned() does, with the candidates that half of the time allows. It takes the time that
/// it has used off the limit.
System tune_within(TimeLimit& limit, const System& system, const WeightedRows& rows,
                   const FitSettings& settings);

Model fit_within(const TimeLimit& limit, const System& system, const WeightedRows& rows,
                 const FitSettings& settings, const LaterSteps& later);

}  // namespace moot
