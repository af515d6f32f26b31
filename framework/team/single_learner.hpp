// What the learners of one member share: the member's columns, and the rows that it draws.
#pragma once

#include "team/draws.hpp"
#include "team/learner.hpp"

namespace moot {

class SingleLearner : public Learner {
 public:
  [[nodiscard]] LearnerKind kind() const final { return LearnerKind::single; }
  [[nodiscard]] std::size_t members() const final { return 1; }
  std::vector<FittedMember> fit(const FitJob& job) final;

 protected:
  /// `inputs` are columns of its entry's frame. They are empty if it is about to be loaded.
  SingleLearner(const LearnerPlace& place, std::vector<std::uint32_t> inputs);

  /// `counts` says how many times it has drawn each row of the set, possibly a fraction.
  virtual void train(const FitJob& job, std::vector<double> counts) = 0;
  /// The seed for one purpose, which differs between members and between the copies in a bag.
  [[nodiscard]] std::uint64_t seed(Draw purpose) const;
  [[nodiscard]] Random resampling(const FitJob& job) const;
  /// How many times it is to learn that row of a stream.
  [[nodiscard]] std::size_t times_drawn(moot_time time) const;
  void transfer_inputs(Archive& archive);

  LearnerPlace place_;
  const TeamEntry& entry_;
  std::size_t frame_;
  std::vector<std::uint32_t> inputs_;
};

}  // namespace moot
