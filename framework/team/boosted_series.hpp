// Members that train one after another, each with more weight on the rows that the earlier ones got
// wrong: AdaBoost for several classes, SAMME (Zhu, Zou, Rosset and Hastie, 2009).
#pragma once

#include "team/learner.hpp"

namespace moot {

class BoostedSeries final : public Learner {
 public:
  /// Without learners, it is about to be loaded.
  explicit BoostedSeries(const LearnerPlace& place,
                         std::vector<std::unique_ptr<Learner>> learners = {})
      : place_(place) {
    parts_ = std::move(learners);
  }

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::boosted_series; }
  std::vector<FittedMember> fit(const FitJob& job) override;
  void state(Archive& archive) override;

 private:
  LearnerPlace place_;
};

}  // namespace moot
