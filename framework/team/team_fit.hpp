// Training a team, and recording its outputs on the validation rows.
#pragma once

#include <atomic>
#include <set>

#include "team/team.hpp"
#include "team/validation.hpp"

namespace moot {

/// With one, the entries are fitted one at a time by their priority, and the late ones skipped.
struct Deadline {
  /// Null if there is none.
  const std::atomic<bool>* has_passed = nullptr;
  /// True lets it end even the first entry, and with that the whole fit, by throwing Interrupted.
  bool may_give_up = false;
  bool first_entry_only = false;
};

struct TeamJob {
  const Dataset& data;
  std::span<const std::uint32_t> rows;
  std::uint64_t seed = 0;
  /// Classes to expect besides those of the data.
  std::vector<std::string> classes;
  /// Columns that are no one's features, such as those that other systems of a comparison claim.
  std::set<std::size_t> hidden;
  /// False leaves the validation empty, which saves its time.
  bool validate = true;
  /// Empty, or in place of the data's groups one for each of `rows`.
  std::span<const std::int32_t> groups;
  /// Empty, or for each of `rows` a factor on its weight.
  std::span<const double> weight_factors;
  Deadline deadline;
  /// True tells the call of each member that has been fitted.
  bool reports_progress = false;
  /// True lets data of one class have a second, with the name `class_to_come`.
  bool awaits_class = false;
  /// True takes `classes` just as they are, as a stream has ordered them.
  bool keeps_classes = false;
  /// For a refit: only the learner that starts with this member is fitted, on all the rows.
  std::optional<std::size_t> only_member;

  /// Gives systems that run side by side the same features and classes.
  void pool_claims(std::span<const System> systems);
};

struct FittedTeam {
  std::shared_ptr<Team> team;
  Validation validation;
  /// Those that a deadline has left out.
  std::vector<std::size_t> late_entries;
};

FittedTeam fit_team(const System& system, const TeamJob& job, NestedSystemMaker make_nested);

}  // namespace moot
