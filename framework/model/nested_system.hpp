// A whole system as one member of another's team.
#pragma once

#include "team/learner.hpp"

namespace moot {

/// A NestedSystemMaker.
std::unique_ptr<Learner> make_nested_system(const LearnerPlace& place,
                                            std::vector<std::uint32_t> inputs);

}  // namespace moot
