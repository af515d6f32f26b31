// A member of a two-class team, and after it the same member with its classes swapped. Non-negative
// weights on such a pair can do what a free weight on the member does (Tomas, 2008, section 3.5).
#pragma once

#include "base/fail.hpp"
#include "team/team.hpp"

namespace moot {

class Twin final : public Learner {
 public:
  /// Without the original, it is about to be loaded.
  explicit Twin(const LearnerPlace& place, std::unique_ptr<Learner> original = nullptr)
      : place_(place) {
    parts_.push_back(std::move(original));
  }

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::twin; }
  [[nodiscard]] std::size_t members() const override { return 2; }
  [[nodiscard]] std::size_t stored_members() const override {
    return Learner::stored_members() + 1;
  }

  std::vector<FittedMember> fit(const FitJob& job) override {
    return std::vector(2, parts_[0]->fit(job)[0]);
  }

  void answer(const TeamInput& input, AnswerSink& sink) const override {
    const AnswerSink original = sink;
    parts_[0]->answer(input, sink);
    const std::size_t width = place_.team.degree_width();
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
    const SystemSpec& system = place_.team.spec();
    const TeamEntry& entry = system.entry_of(place_.member);
    fail("{}: {}: {}: has a label-swapped twin, so it {}", system.source, entry.path, entry.title(),
         advice);
  }

  void state(Archive& archive) override {
    archive.require(place_.team.classes.size() == 2);
    transfer_learner(archive, parts_[0], place_, kind());
  }

 private:
  LearnerPlace place_;
};

}  // namespace moot
