// Members that train one after another, each with more weight on the rows that the earlier ones got
// wrong: AdaBoost for several classes, SAMME (Zhu, Zou, Rosset and Hastie, 2009).
#pragma once

#include "system/team/member_fit.hpp"

namespace moot {

class BoostedSeries final : public Learner {
 public:
  explicit BoostedSeries(Learners learners) : Learner(std::move(learners)) {}

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::boosted_series; }
};

FittedLearner fit_boosted_series(std::span<const MemberPlan> plans, const FitRows& rows);

}  // namespace moot
