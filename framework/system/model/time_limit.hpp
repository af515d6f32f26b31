// Fitting as much of a system as a time limit allows.
#pragma once

#include "system/team/team_fit.hpp"

namespace moot {

/// A team and the system that describes it: the given one with its `sample` and `skip` keys set to
/// what was fitted. Some of the `seconds` are left for the combiner.
struct LimitedTeam {
  System system;
  FittedTeam fitted;
};
LimitedTeam fit_team_within(double seconds, const System& system, const WeightedRows& rows,
                            const FitSettings& settings, bool reports_progress);

}  // namespace moot
