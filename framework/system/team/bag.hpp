// The fold copies of a learner, kept in place of a refit on all rows. Each copy trains outside one
// fold, and a member's answer is the mean of its copies' answers. This saves the refit and evens
// out the copies' noise; it costs a model that many times as large and as slow.
#pragma once

#include "system/team/learner.hpp"

namespace moot {

class Bag final : public Learner {
 public:
  explicit Bag(Learners copies) : Learner(std::move(copies)) {}

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::bag; }
  [[nodiscard]] std::size_t members() const override { return parts_[0]->members(); }
  [[nodiscard]] std::size_t stored_members() const override { return members(); }
  void answer(const FramedRows& input, AnswerSink& sink) const override;
};

/// Cuts all the copies of a bag at the one length that suits their folds together. A copy that
/// stopped where its own fold is best would look better on that fold than on new rows.
void cut_at_common_length(const Learners& copies);

}  // namespace moot
