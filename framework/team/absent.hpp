// Stands in for members that the model does not have, so that the others keep their numbers. They
// abstain on every row.
#pragma once

#include "team/team.hpp"

namespace moot {

class AbsentMembers final : public Learner {
 public:
  /// Without a `count`, it is about to be loaded.
  explicit AbsentMembers(const LearnerPlace& place, std::size_t count = 0, Absence cause = {})
      : place_(place), count_(count), cause_(cause) {}

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::absent; }
  [[nodiscard]] std::size_t members() const override { return count_; }
  [[nodiscard]] Absence absence() const override { return cause_; }
  std::vector<FittedMember> fit(const FitJob& /*job*/) override {
    return std::vector<FittedMember>(count_);
  }

  void answer(const TeamInput& input, AnswerSink& sink) const override {
    for (std::size_t m = 0; m < count_; ++m, sink.next_member()) {
      for (std::size_t r = 0; r < input.rows.count; ++r) {
        sink.votes[r * sink.stride] = MOOT_NO_VOTE;
        sink.degrees[r * sink.stride] = zero_degrees();
      }
    }
  }

  void state(Archive& archive) override {
    archive(count_, cause_);
    archive.require(count_ > 0 && count_ <= place_.team.members() - place_.member &&
                    (cause_ == Absence::skipped || cause_ == Absence::dropped));
  }

 private:
  LearnerPlace place_;
  std::size_t count_;
  Absence cause_;
};

}  // namespace moot
