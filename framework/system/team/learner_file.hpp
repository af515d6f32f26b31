// Learners in a model file. Each is saved as its kind, and then as its plan and what it has learnt,
// or as the learners that it wraps.
#pragma once

#include "system/team/learner.hpp"

namespace moot {

/// The format in which this release writes learners, and the models that hold them.
inline constexpr std::uint32_t model_format = 3;

void save_learners(Archive& archive, const Learners& learners);

/// Loads those that stand for the members from `first_member` on, and lie within an `outer` one.
Learners load_learners(Archive& archive, const LearnerContext& context, std::size_t first_member,
                       std::optional<LearnerKind> outer = {});

/// Puts loaded learners into a twin, a series or a bag, once it has checked that they can be in
/// one.
std::unique_ptr<Learner> wrap_loaded(const Archive& archive, const LearnerContext& context,
                                     LearnerKind kind, Learners parts);

}  // namespace moot
