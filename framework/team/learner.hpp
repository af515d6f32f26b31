// A learner fits, answers, learns and saves for one or more consecutive members of a team.
//
// The simplest is a plugin's classifier behind its transforms; a whole system is another. The rest
// wrap learners: a label-swapped twin, a boosted series, a bag of fold copies, a learner with
// training rows of its own, and one that a stream has refitted. The team treats them all alike.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "data/frame.hpp"
#include "data/rows.hpp"
#include "team/degrees.hpp"

namespace moot {

struct Team;
class TrainingSet;

/// Some rows, in every form that the team's members read; Team numbers the frames.
struct TeamInput {
  const Frame* frames;
  RowRange rows;

  [[nodiscard]] TeamInput part(std::size_t first, std::size_t count) const {
    return {frames, rows.part(first, count)};
  }
};

/// Where the next member's answers go. Row r has votes[r * stride] and degrees[r * stride].
struct AnswerSink {
  std::int32_t* votes;
  const double** degrees;
  std::size_t stride;
  /// Zeros, for the degrees of members that have no table to point into.
  double* storage;

  /// Normalises the rows x classes degrees that a member has written to `storage`, records them,
  /// and moves on to the next member. `width` is the team's degree_width().
  [[gnu::always_inline]] void take_storage(std::size_t rows, std::size_t classes, std::size_t width,
                                           const Instance* author) {
    if (width != classes) double_rows(storage, rows, classes);
    for (std::size_t r = 0; r < rows; ++r) {
      double* row = std::exchange(storage, storage + width);
      degrees[r * stride] = row;
      votes[r * stride] = normalise({row, classes}, author);
    }
    next_member();
  }
  void next_member() {
    ++votes;
    ++degrees;
  }
};

/// Members' outputs on some rows, as in moot_block.
struct TeamOutputs {
  std::vector<std::int32_t> votes;
  std::vector<const double*> degrees;
  std::vector<double> storage;

  /// Makes room, with `stored` numbers for each row, and gives the sink for the first member.
  AnswerSink open(std::size_t rows, std::size_t members, std::size_t stored) {
    votes.resize(rows * members);
    degrees.resize(votes.size());
    storage.resize(rows * stored);
    std::ranges::fill(storage, 0.0);
    return {votes.data(), degrees.data(), members, storage.data()};
  }
};

struct FitJob {
  const TrainingSet& set;
  /// The rows of the set that it may train on.
  const RowNumbers& rows;
  /// 0 for the final fit, and 1 + the fold for a copy. Each round draws other rows.
  std::size_t round = 0;
  /// The fold of each row of the set, if the validation has folds.
  std::span<const std::uint32_t> folds;
  /// Rows that a classifier may stop early on; if null, it sets some of its own aside.
  const RowNumbers* stopping_rows = nullptr;
  /// Changes how many times each row of the set counts, after the member has drawn its rows.
  std::function<void(std::vector<double>&)> reweigh;
  /// True asks for FittedMember::drawn.
  bool out_of_bag = false;
};

struct FittedMember {
  /// From boosting, else 1.
  double weight = 1;
  /// For each row of the set, whether the member trained on it; empty unless asked for.
  std::vector<bool> drawn;
};

/// Which members a learner stands for.
struct LearnerPlace {
  const Team& team;
  /// Its first member's place in the team.
  std::size_t member;
  /// 0, or in a bag 1 + the fold, which gives each copy a seed of its own.
  std::size_t copy = 0;
};

/// As model files number them. A wrapper holds only kinds with lower numbers.
enum class LearnerKind : std::uint8_t {
  single,
  twin,
  boosted_series,
  bag,
  own_data,
  absent,
  refitted
};

/// Why a model lacks a member: it was never fitted, or it got no weight.
enum class Absence : std::uint8_t { none, skipped, dropped };

/// The default methods pass the call on to the learners that it wraps.
class Learner {
 public:
  Learner() = default;
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  virtual ~Learner() = default;

  [[nodiscard]] virtual LearnerKind kind() const = 0;
  [[nodiscard]] virtual std::size_t members() const;
  [[nodiscard]] virtual Absence absence() const { return Absence::none; }
  /// Returns an item for each of its members.
  virtual std::vector<FittedMember> fit(const FitJob& job) = 0;

  /// Answers for each of its members in turn, and moves the sink on past them.
  virtual void answer(const TeamInput& input, AnswerSink& sink) const;
  /// How many of its members take storage from the sink. The others point into tables.
  [[nodiscard]] virtual std::size_t stored_members() const;
  /// Adds those tables, so that answers can outlive the learner.
  virtual void share_tables(std::vector<std::shared_ptr<const void>>& tables) const;

  /// True if learn() changes anything.
  [[nodiscard]] virtual bool learns() const;
  /// One row. `row_weight` is null if it counts once.
  virtual void learn(const TeamInput& row, std::int32_t label, moot_time time,
                     const double* row_weight);
  /// Throws, with `advice` as the cause, unless it can take another class.
  virtual void require_room_for_class(const std::string& advice) const;
  /// The team's classes already end with the label.
  virtual void add_class(const std::string& label);
  /// For one that has a list of classes of its own, which ends with `class_to_come`.
  virtual void name_last_class(const std::string& label);

  virtual void each_instance(const std::function<void(Instance&)>& visit) const;
  virtual void state(Archive& archive) = 0;

 protected:
  std::vector<std::unique_ptr<Learner>> parts_;
};

/// A learner's outputs on some rows of a set, rows x its members.
TeamOutputs answers_on(const Learner& learner, const TrainingSet& set, const RowNumbers& rows);

/// Saves a learner with its kind, or loads one that may lie within `outer`.
void transfer_learner(Archive& archive, std::unique_ptr<Learner>& learner,
                      const LearnerPlace& place, std::optional<LearnerKind> outer = {});

}  // namespace moot
