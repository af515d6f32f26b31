// The key `metric`: members are ranked by it out of fold. The best one, the best two, the best four
// and so on are then judged as teams, again out of fold, and the members outside the best are
// dropped.
#pragma once

#include "system/team/team_fit.hpp"

namespace moot {

/// The team as it is, if the system names no metric or has no folds to judge by.
FittedTeam best_by_metric(const System& system, FittedTeam fitted, const Dataset& data);

}  // namespace moot
