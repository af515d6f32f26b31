// The fold copies of a learner, kept in place of a refit on all rows. Each copy trains outside one
// fold, and a member's answer is the mean of its copies' answers. This saves the refit and evens
// out the copies' noise; it costs a model that many times as large and as slow.
#pragma once

#include "team/learner.hpp"

namespace moot {

class Bag final : public Learner {
 public:
  /// There is a copy for each of `folds`. Without them, it is about to be loaded.
  explicit Bag(const LearnerPlace& place, std::vector<std::uint32_t> folds = {},
               std::vector<std::unique_ptr<Learner>> copies = {})
      : place_(place), folds_(std::move(folds)) {
    parts_ = std::move(copies);
  }

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::bag; }
  [[nodiscard]] std::size_t members() const override { return parts_[0]->members(); }
  [[nodiscard]] std::size_t stored_members() const override { return members(); }
  std::vector<FittedMember> fit(const FitJob& job) override;
  void answer(const TeamInput& input, AnswerSink& sink) const override;
  void state(Archive& archive) override;

  /// The copy that did not train on the i-th of its folds.
  [[nodiscard]] const Learner& copy(std::size_t i) const { return *parts_[i]; }

 private:
  LearnerPlace place_;
  std::vector<std::uint32_t> folds_;
};

}  // namespace moot
