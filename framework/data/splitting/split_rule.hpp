// Which rows may judge a fit. A row may judge only if the fit could have known nothing of it: no
// row of its group was trained on, and under a time order no row that came at the same time or
// later.
//
// One rule makes the folds at every level: those of a comparison, those that a system validates its
// members on, and the rows that a member stops early on. Any part of the rows takes its part of the
// rule along.
#pragma once

#include "data/rows.hpp"
#include "moot/sdk/random.hpp"

namespace moot {

struct SplitRule {
  /// Empty, or one number for each row. The rows of a group stay on one side of every split.
  std::vector<std::int32_t> groups;
  /// Empty, or one number for each row. Folds train on earlier rows and test on later ones.
  std::vector<double> times;

  enum class Origin : std::uint8_t { given, copies, entities };
  /// Where the groups come from. If Moot has found them, new rows may well be of the same groups.
  Origin origin = Origin::given;
  /// The column that names the entities, if that is the origin.
  std::string entity_column;

  /// True if any row may judge a fit on any others.
  [[nodiscard]] bool is_plain() const { return groups.empty() && times.empty(); }
  /// The rule for some of its rows.
  [[nodiscard]] SplitRule part(std::span<const std::uint32_t> rows) const {
    return {picked(groups, rows), picked(times, rows), origin, entity_column};
  }
  /// What it keeps apart, as a sentence for a summary; empty if it is plain.
  [[nodiscard]] std::string in_words() const;
};

struct Fold {
  RowNumbers training;
  RowNumbers test;
};

/// A division of rows into parts, some of which are tested in turn.
class Folds {
 public:
  /// No fold at all.
  Folds() = default;
  /// Cross-validation, with each of the `strata` spread evenly; those are usually the labels. Under
  /// a time order the rows are cut into `count` + 1 runs, and the first is never tested. Too few
  /// rows, groups or distinct times give fewer folds, or none.
  static Folds of(const SplitRule& rule, std::span<const std::int32_t> strata, std::size_t count,
                  Random random);
  /// One fold that tests about `share` of the rows, or none if that leaves a side empty.
  static Folds holdout(const SplitRule& rule, std::span<const std::int32_t> strata, double share,
                       Random random);

  [[nodiscard]] std::size_t size() const { return tested_.size(); }
  [[nodiscard]] bool empty() const { return tested_.empty(); }
  [[nodiscard]] Fold at(std::size_t fold) const { return fold_testing(tested_[fold]); }
  /// The part that a fold tests.
  [[nodiscard]] std::uint32_t part_tested_by(std::size_t fold) const { return tested_[fold]; }
  [[nodiscard]] const std::vector<std::uint32_t>& part_of_row() const { return parts_; }
  /// The rows that some fold tests, in order.
  [[nodiscard]] RowNumbers tested_rows() const;

 private:
  Folds(const SplitRule& rule, std::vector<std::uint32_t> parts, std::uint32_t first_tested,
        Random random);
  [[nodiscard]] Fold fold_testing(std::uint32_t part) const;

  std::vector<std::uint32_t> parts_;
  std::vector<std::uint32_t> tested_;
  bool is_in_time_order_ = false;
  /// Only under a time order, where one group may have rows in several parts.
  std::vector<std::int32_t> groups_;
  std::uint64_t seed_ = 0;
};

/// Strata for folds whose scores are reported. Folds that are stratified by class give every
/// training part the class shares of its test part. Where the commonest classes are all but tied,
/// that tells a model which of them leads among the test rows: on 100 rows of noise it is right 54%
/// of the time. So those classes form one stratum, unless their counts are equal by design.
std::vector<std::int32_t> strata_for_scoring(std::span<const std::int32_t> labels);

/// Frees the rows of about `share` of the groups to fall into any fold, so that some validation
/// rows are of groups that the members know. Returns for each row whether it was freed.
std::vector<bool> free_some_groups(SplitRule& rule, double share, Random random);

}  // namespace moot
