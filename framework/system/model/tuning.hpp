// Chooses among the candidates of a system with the key `tune`, by cross-validation within the rows
// of one fit. Whatever judges that fit has rows that played no part in the choice.
#pragma once

#include "system/team/team_fit.hpp"

namespace moot {

class Tuning {
 public:
  /// All three must outlive it.
  Tuning(const System& system, const WeightedRows& rows, const FitSettings& settings);

  /// Scores the candidates that share the next team. False if none were left.
  bool try_next_team();
  /// The best so far, or of equals the first. A system without candidates gives itself.
  [[nodiscard]] const System& best() const;

 private:
  const System& system_;
  const WeightedRows& rows_;
  const FitSettings& settings_;
  const std::vector<System>& candidates_;
  Folds folds_;
  std::vector<std::vector<std::size_t>> untried_;
  /// Infinite until the candidate has been scored.
  std::vector<double> losses_;
};

/// Tries every candidate, and returns the best.
System tuned(const System& system, const WeightedRows& rows, const FitSettings& settings);

/// The places of the systems that have one team, for each distinct team in turn.
std::vector<std::vector<std::size_t>> systems_by_team(std::span<const System> systems);
/// True if any of the systems at these places learns from validation rows.
bool any_needs_validation(std::span<const System> systems, std::span<const std::size_t> places);

}  // namespace moot
