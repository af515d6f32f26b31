// A learner that trains on a file of its entry's own, whatever rows the team is given.
#pragma once

#include "team/training_set.hpp"

namespace moot {

class OwnData final : public Learner {
 public:
  /// The set must last until fit() returns. Without it and the learner, it is about to be loaded.
  explicit OwnData(const LearnerPlace& place, const TrainingSet* set = nullptr,
                   std::unique_ptr<Learner> learner = nullptr)
      : place_(place), set_(set) {
    parts_.push_back(std::move(learner));
  }

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::own_data; }

  std::vector<FittedMember> fit(const FitJob& job) override {
    const TrainingSet& set = *std::exchange(set_, nullptr);
    return parts_[0]->fit({set, first_rows(set.rows()), job.round});
  }

  void state(Archive& archive) override { transfer_learner(archive, parts_[0], place_, kind()); }

 private:
  LearnerPlace place_;
  const TrainingSet* set_;
};

}  // namespace moot
