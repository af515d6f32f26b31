// The members' outputs on the rows that measures and aggregators learn from.
#pragma once

#include <mutex>

#include "team/draws.hpp"
#include "team/training_set.hpp"

namespace moot {

/// As in moot_block.
struct Validation {
  std::vector<double> features;
  std::vector<std::int32_t> labels;
  std::vector<std::int32_t> votes;
  std::vector<const double*> degrees;
  /// Empty if every row counts once.
  std::vector<double> row_weights;
  /// Empty unless the rows were answered fold by fold.
  std::vector<std::uint32_t> folds;
  /// What `degrees` point into.
  std::vector<std::shared_ptr<const void>> memory;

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

  /// The `sample` has the set's validation rows. Both must outlive it. `folds` is empty, or
  /// has the fold of each row of the set.
  ValidationRecorder(const TrainingSet& set, const RowSample& sample,
                     std::span<const std::uint32_t> folds);

  /// A fold copy's answers on its fold. Several threads may call it, for different members or
  /// folds.
  void record_fold(const Learner& copy, std::size_t first_member, std::uint32_t fold);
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
