// Fits a model from a system and some rows.
#pragma once

#include "moot/host/model.hpp"
#include "system/model/time_limit.hpp"
#include "system/team/team_fit.hpp"

namespace moot {

/// Completes a system over a team that was fitted for it, or for one with the same team key. Like
/// the next, it gives a model for its probabilities alone.
Model fit_combiner(const System& system, const FittedTeam& fitted);
/// Fits the team too, and keeps every member.
Model fit_plain_model(const System& system, const WeightedRows& rows, const FitSettings& settings);
/// Fits a model that is ready to be one member of another team.
Model fit_nested_model(const System& system, const WeightedRows& rows, const FitSettings& settings);

/// A model of a comparison, whose team was fitted on these rows. It has its decision. The file
/// `loss` serves a system that has no loss matrix of its own.
Model fit_compared_model(const System& system, const FittedTeam& shared, const WeightedRows& rows,
                         const FitSettings& settings, const std::string& loss);

struct WholeFit {
  TimeLimit limit{};
  /// These two are as `score` and `parts` in FitOptions.
  bool keeps_scores = false;
  std::span<const std::string> parts{};
  /// A warm-up is too short to tell which class is the rarer.
  bool is_warm_up = false;
};

/// Fits all that a user's model has: its decision, its scores, and what its reasons need.
Model fit_whole_model(const System& system, const WeightedRows& rows, const FitSettings& settings,
                      const WholeFit& how);

}  // namespace moot
