// A member of a two-class team, and after it the same member with its classes swapped. Non-negative
// weights on such a pair can do what a free weight on the member does (Tomas, 2008, section 3.5).
#pragma once

#include "core/base/fail.hpp"
#include "system/team/learner.hpp"

namespace moot {

class Twin final : public Learner {
 public:
  explicit Twin(std::shared_ptr<Learner> original) : Learner(std::move(original)) {}

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::twin; }
  [[nodiscard]] std::size_t members() const override { return 2; }
  [[nodiscard]] std::size_t stored_members() const override {
    return Learner::stored_members() + 1;
  }

  [[nodiscard]] std::span<const double> stopping_curve() const override {
    return parts_[0]->stopping_curve();
  }
  void cut(std::size_t steps) override { parts_[0]->cut(steps); }

  void answer(const FramedRows& input, AnswerSink& sink) const override {
    const AnswerSink original = sink;
    parts_[0]->answer(input, sink);
    const std::size_t width = sink.shape.width;
    for (std::size_t i = 0; i < input.rows.count * sink.stride;
         i += sink.stride, sink.storage += width) {
      double* swapped = sink.storage;
      for (std::size_t k = 0; k < width; ++k) swapped[k] = original.degrees[i][k ^ 1];
      sink.degrees[i] = swapped;
      sink.votes[i] = original.votes[i] == MOOT_NO_VOTE ? MOOT_NO_VOTE
                      : swapped[1] > swapped[0]         ? 1
                                                        : 0;
    }
    sink.next_member();
  }

  void require_room_for_class(const std::string& advice) const override {
    const TeamEntry& entry = *plan().entry;
    fail("{}: {}: {}: has a label-swapped twin, so it {}", plan().system->source, entry.path,
         entry.title(), advice);
  }
};

}  // namespace moot
