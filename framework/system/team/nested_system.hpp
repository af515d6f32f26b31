// A whole system as one member of another's team. Systems hold teams and teams hold systems, so
// these are defined where whole models are, in model/nested_system.cpp.
#pragma once

#include "system/team/training_set.hpp"

namespace moot {

/// `counts` says how many times the member has drawn each row of the set, possibly a fraction.
std::unique_ptr<Learner> fit_nested_system(MemberPlan plan, const TrainingSet& set,
                                           std::span<const double> counts, Random random);

std::unique_ptr<Learner> load_nested_system(MemberPlan plan, const LearnerContext& context,
                                            Archive& archive);

}  // namespace moot
