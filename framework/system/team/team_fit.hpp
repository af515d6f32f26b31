// Fitting a team, and recording its outputs on the validation rows.
#pragma once

#include "system/team/scheduler.hpp"
#include "system/team/team.hpp"
#include "system/team/team_data.hpp"
#include "system/team/validation.hpp"

namespace moot {

struct FittedTeam {
  std::shared_ptr<Team> team;
  Validation validation;
  /// The entries that a deadline has left out.
  std::vector<std::size_t> late_entries{};
  /// The factor by which the weights of the rows were scaled.
  double weight_scale = 1;
  /// The part of the fit's time that served only the validation.
  double validation_seconds = 0;
};

/// If `validates` is false, the validation is left empty, which saves its time.
FittedTeam fit_team(const System& system, WeightedRows rows, const FitSettings& settings,
                    bool validates, const Schedule& schedule = {});

}  // namespace moot
