// The one way to fit a member: a plan and some weighted rows give a learner. Final fits, fold
// copies, bags, boosting, time limits and a stream's refits all come here.
#pragma once

#include "system/team/training_set.hpp"

namespace moot {

/// The rows of one fit.
struct FitRows {
  const TrainingSet& set;
  /// The places in the set of those that it may train on.
  const RowNumbers& places;
  /// 0 for the final fit, and 1 + the fold for a copy. Each round draws other rows.
  std::size_t round = 0;
  /// If set, a classifier that has a stopping curve watches these rows, and its learner then waits
  /// for cut(). Any other sets some of its own rows aside to stop on.
  const RowNumbers* stopping_rows = nullptr;
  /// True asks for FittedMember::drawn.
  bool lists_drawn = false;
  /// Changes how many times each row of the set counts, after the member has drawn its rows.
  std::function<void(std::vector<double>&)> reweigh{};
};

struct FittedMember {
  /// The member's weight from boosting, or else 1.
  double weight = 1;
  /// For each row of the set, whether the member trained on it; empty unless asked for.
  std::vector<bool> drawn;
};

struct FittedLearner {
  std::shared_ptr<Learner> learner;
  std::vector<FittedMember> members;
};

/// Gives the member, with its twin if its entry has `swap_labels`.
FittedLearner fit_member(const MemberPlan& plan, const FitRows& rows);

/// The members that are fitted together: just one, or all those of a boosted entry.
using LearnerPlan = std::vector<MemberPlan>;
FittedLearner fit_learner(const LearnerPlan& plans, const FitRows& rows);

}  // namespace moot
