// Setting up a member's resampler, and finding what undoes its work.
#pragma once

#include "system/runtime/resampling.hpp"
#include "system/team/learner.hpp"

namespace moot {

/// Null if the plan's entry has no resampler. The classifier reads the `chosen` columns of the
/// member's `own` transforms, or of its frame if it has none.
std::unique_ptr<Resampling> resampling_for(const MemberPlan& plan, const LearnerContext& context,
                                           const Preparation* own, const ColumnSelection& chosen);

/// Fits the classifier on resampled rows as a trial, without a quarter of the real ones, and
/// returns the correcting_factors() that this quarter gives.
std::vector<double> correction_by_trial(const Instance& classifier, Resampling& resampling,
                                        const LabelledRows& rows, std::span<const double> weights,
                                        Random random);

}  // namespace moot
