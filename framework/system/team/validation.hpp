// The members' outputs on the rows that measures and aggregators learn from.
#pragma once

#include <mutex>

#include "system/team/draws.hpp"
#include "system/team/member_fit.hpp"

namespace moot {

struct Validation {
  // These are as in moot_block.
  std::vector<double> features;
  std::vector<std::int32_t> labels;
  std::vector<std::int32_t> votes;
  std::vector<const double*> degrees;
  /// How much each row counts in a fit; empty if once.
  std::vector<double> row_weights;
  /// Empty unless the rows were answered fold by fold.
  std::vector<std::uint32_t> folds;

  /// How much each row counts in a score, which class weights have no part in; empty if once.
  std::vector<double> score_weights;
  SplitRule rule;
  /// Empty, or true for each row whose group the members that answered it may have seen.
  std::vector<bool> is_known;
  /// What `degrees` point into.
  std::vector<std::shared_ptr<const void>> memory;

  [[nodiscard]] std::size_t rows() const { return labels.size(); }
  /// True if the rows come from two folds or more.
  [[nodiscard]] bool has_folds() const;
  [[nodiscard]] Validation part(const RowNumbers& rows) const;
  /// Has `count` members, from `first` on, abstain on every row.
  void silence(std::size_t first, std::size_t count);
};

/// Every member abstains on every row until its answer is recorded.
class ValidationRecorder {
 public:
  struct Answering {
    const Learner& learner;
    std::size_t first_member;
    const std::vector<FittedMember>& fitted;
  };

  /// The `sample` has the set's validation rows, in order. Both must outlive it. `folds` and
  /// `is_known` are empty, or have an item for each row of the set.
  ValidationRecorder(const TrainingSet& set, const RowSample& sample,
                     std::span<const std::uint32_t> folds, const std::vector<bool>& is_known);

  /// A fold copy's answers on the validation rows among the set's `test` rows. Several threads may
  /// call it, for different members or folds. They are averaged with that many `earlier` answers.
  void record_copy(const Learner& copy, std::size_t first_member, const RowNumbers& test,
                   std::size_t earlier = 0);
  /// Each learner's answers on every row, except those that a member is known to have drawn.
  void record_all_rows(const std::vector<Answering>& learners);
  void forget(std::size_t first_member, std::size_t count) {
    validation_.silence(first_member, count);
  }
  Validation finish() && { return std::move(validation_); }

 private:
  void keep(const Learner& learner, std::vector<double> storage);

  const TrainingSet& set_;
  const RowNumbers& rows_;
  std::size_t members_;
  Validation validation_;
  std::mutex memory_mutex_;
};

}  // namespace moot
