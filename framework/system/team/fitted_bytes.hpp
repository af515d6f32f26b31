// Fitted learners as bytes, on their way from one process to another of the same release.
#pragma once

#include "system/team/member_fit.hpp"

namespace moot {

std::string bytes_of(std::span<const FittedLearner> fitted);
/// All stand for the members from `first_member` on.
std::vector<FittedLearner> fitted_from(std::string_view bytes, const LearnerContext& context,
                                       std::size_t first_member);

}  // namespace moot
