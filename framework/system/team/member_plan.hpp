// A member plan says all that is needed to fit one member, whichever rows it is then given: what it
// reads, its transforms, its classifier and its draws. A model saves each member's plan.
#pragma once

#include "system/features/encoder.hpp"
#include "system/team/draws.hpp"

namespace moot {

/// The system must outlive it.
struct MemberPlan {
  /// A plan that reads nothing yet, for the member with this place in the team.
  MemberPlan(const SystemSpec& of_system, std::size_t place)
      : system(&of_system), entry(&of_system.entry_of(place)), member(place), rows(entry->rows) {}

  const SystemSpec* system;
  /// Has its classifier, or the system that stands in for one.
  const TeamEntry* entry;
  std::size_t member;

  /// It reads these columns of that frame.
  std::size_t frame = columns_frame;
  std::vector<std::uint32_t> inputs;
  /// Those that it fits for itself, on its own rows, between the frame and the classifier.
  TransformChain transforms;

  /// How it draws its rows, in a fit and along a stream.
  RowRule rows;
  /// Everything random about it derives from these two. `copy` is 0, or in a bag 1 + the fold.
  std::uint64_t seed = 0;
  std::size_t copy = 0;

  /// The seed for one purpose, which differs between members and between the copies in a bag.
  [[nodiscard]] std::uint64_t seed_for(Draw purpose) const;
  /// How many times it is to learn that row of a stream.
  [[nodiscard]] std::size_t times_drawn(moot_time time) const;
  /// True if one of its own transforms goes on learning from labels in a stream.
  [[nodiscard]] bool has_online_label_transform() const;

  void state(Archive& archive);
  /// Throws unless a plan that was loaded reads what these frames have.
  void check(const Archive& archive, const Encoder& encoder) const;
};

}  // namespace moot
