// Stands in for members that the model does not have, so that the others keep their numbers. They
// abstain on every row.
#pragma once

#include "system/team/learner.hpp"

namespace moot {

class AbsentMembers final : public Learner {
 public:
  AbsentMembers(std::size_t count, Absence cause) : count_(count), cause_(cause) {}
  /// Loads no more than `most` of them.
  AbsentMembers(Archive& archive, std::size_t most) {
    archive(count_, cause_);
    archive.require(count_ > 0 && count_ <= most && cause_ > Absence::none &&
                    cause_ <= Absence::awaited);
  }

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::absent; }
  [[nodiscard]] std::size_t members() const override { return count_; }
  [[nodiscard]] Absence absence() const override { return cause_; }

  void answer(const FramedRows& input, AnswerSink& sink) const override {
    for (std::size_t m = 0; m < count_; ++m, sink.next_member()) {
      for (std::size_t r = 0; r < input.rows.count; ++r) {
        sink.votes[r * sink.stride] = MOOT_NO_VOTE;
        sink.degrees[r * sink.stride] = zero_degrees();
      }
    }
  }

  void save(Archive& archive) override { archive(count_, cause_); }

 private:
  std::size_t count_ = 0;
  Absence cause_ = Absence::skipped;
};

}  // namespace moot
