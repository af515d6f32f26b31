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
  /// The entries that a deadline has cut short, with the number of their repeats that were done.
  std::map<std::size_t, std::size_t> late_entries{};
  /// The factor by which the weights of the rows were scaled.
  double weight_scale = 1;
  /// The part of the fit's time that served only the validation.
  double validation_seconds = 0;
};

/// If `validates` is false, the validation is left empty, which saves its time.
FittedTeam fit_team(const System& system, WeightedRows rows, const FitSettings& settings,
                    bool validates, const Schedule& schedule = {},
                    std::span<const std::string> parts = {});

// A fit falls into parts, each with all the fits of one learner on one draw of the folds. They can
// be made anywhere, and given to fit_team() in place of its own work.

std::size_t count_team_parts(const System& system, WeightedRows rows, const FitSettings& settings);
std::string fit_team_part(const System& system, WeightedRows rows, const FitSettings& settings,
                          std::size_t part);

}  // namespace moot
