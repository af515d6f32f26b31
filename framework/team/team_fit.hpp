// Training a team, and recording its outputs on the validation rows.
#pragma once

#include <set>

#include "data/row_buffer.hpp"
#include "team/team.hpp"

namespace moot {

/// The rows that measures and aggregators learn from, as in moot_block.
struct Validation {
  std::vector<double> features;
  std::vector<std::int32_t> labels;
  std::vector<std::int32_t> votes;
  std::vector<const double*> degrees;
  /// What `degrees` point into.
  std::vector<std::shared_ptr<const void>> memory;
};

struct TeamJob {
  const Dataset& data;
  std::span<const std::uint32_t> rows;
  std::uint64_t seed = 0;
  /// Classes to expect besides those of the data.
  std::vector<std::string> classes;
  /// Columns that other systems of a comparison claim.
  std::set<std::size_t> hidden;
  /// False leaves the validation empty, which saves its time.
  bool validate = true;

  /// Gives systems that run side by side the same features and classes.
  void pool_claims(std::span<const System> systems);
};

struct FittedTeam {
  std::shared_ptr<Team> team;
  Validation validation;
};

FittedTeam fit_team(const System& system, const TeamJob& job);

}  // namespace moot
