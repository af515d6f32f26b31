// The rest of system/team/nested_system.hpp, for the loaders of earlier formats.
#pragma once

#include "moot/host/model.hpp"
#include "system/team/nested_system.hpp"

namespace moot {

/// A member that is this model.
std::unique_ptr<Learner> nested_system(MemberPlan plan, const LearnerContext& context, Model model);

/// Null unless the learner is a whole system.
const Model* nested_model_of(const Learner& learner);

}  // namespace moot
