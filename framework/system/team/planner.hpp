// Turns an entry of a team into plans for its members, on one table.
//
// It chooses the entry's list of transforms and cuts it in two. The first part uses no labels, so
// it is fitted once, and its frame serves every member that has the same part on the same columns.
// The rest goes into each member's plan.
#pragma once

#include "system/team/member_fit.hpp"
#include "system/team/team_data.hpp"

namespace moot {

class Planner {
 public:
  /// The data must outlive it.
  Planner(TeamData& data, std::uint64_t seed)
      : data_(data), system_(data.main_set().context().system), seed_(seed) {}

  /// The frame of the default preparation, which is fitted when it is first asked for.
  std::size_t default_frame();
  /// True if the entry's `skip` applies to the table.
  bool skips(const TeamEntry& entry);
  /// The plans for each of the entry's learners. A plan depends on no fold, so that what its copies
  /// show is true of the final member too.
  std::vector<LearnerPlan> plan(const TeamEntry& entry);

 private:
  /// Null for an entry that reads the columns as they are.
  const TransformList* list_for(const TeamEntry& entry,
                                std::span<const std::uint32_t> choices) const;
  [[nodiscard]] bool learns_online(const TeamEntry& entry) const;
  /// Sets the plan's frame, and leaves it the transforms that it cannot share.
  void share_transforms(MemberPlan& plan, const std::vector<std::uint32_t>& choices);
  [[nodiscard]] bool is_random(const SharedPreparation& preparation) const;
  [[nodiscard]] std::uint64_t shared_seed(std::size_t number) const;

  TeamData& data_;
  const SystemSpec& system_;
  std::uint64_t seed_;
  std::optional<std::size_t> default_frame_;
};

}  // namespace moot
