// A learner is one or more consecutive members of a team, once they are fitted. It answers, learns
// along a stream and is saved.
//
// The simplest is a plugin's classifier behind its transforms; a whole system is another. The rest
// wrap learners: a label-swapped twin, a boosted series, a bag of fold copies, and one that a
// stream has refitted. A learner knows its plans, and nothing of the team that it is in.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "system/team/degrees.hpp"
#include "system/team/member_plan.hpp"

namespace moot {

/// How a member's degrees for one row lie in memory; see degrees.hpp.
struct DegreeShape {
  DegreeShape(const SystemSpec& system, std::size_t class_count)
      : classes(class_count), width(system.keeps_given_degrees ? 2 * classes : classes) {}

  std::size_t classes;
  /// The numbers that they take.
  std::size_t width;
};

/// The place where the next member's answers go. Row r has votes[r * stride] and degrees[r *
/// stride].
struct AnswerSink {
  std::int32_t* votes;
  const double** degrees;
  std::size_t stride;
  /// Zeros, for the degrees of members that have no table to point into.
  double* storage;
  DegreeShape shape;

  /// Normalises the rows x classes degrees that a member has written to `storage`, records them,
  /// and moves on to the next member. `author` is blamed for degrees that are not valid.
  [[gnu::always_inline]] void take_storage(std::size_t rows, const Instance* author) {
    const auto [classes, width] = shape;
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

  /// Makes room, with storage for `stored_members`, and gives the sink for the first member.
  AnswerSink open(std::size_t rows, std::size_t members, std::size_t stored_members,
                  DegreeShape shape) {
    votes.resize(rows * members);
    degrees.resize(votes.size());
    storage.resize(rows * stored_members * shape.width);
    std::ranges::fill(storage, 0.0);
    return {votes.data(), degrees.data(), members, storage.data(), shape};
  }
};

/// What a learner is told of its surroundings while it is fitted or loaded.
struct LearnerContext {
  const SystemSpec& system;
  const std::vector<std::string>& classes;
  const Encoder& encoder;

  [[nodiscard]] InstanceSetup instance_setup() const { return {&system, classes}; }
  [[nodiscard]] DegreeShape degree_shape() const { return {system, classes.size()}; }
};

/// Model files number the kinds in this order. A wrapper holds only kinds with lower numbers.
enum class LearnerKind : std::uint8_t { single, twin, boosted_series, bag, absent, refitted };

/// Why a model lacks a member: it was never fitted, it got no weight, or a stream has yet to bring
/// the rows to fit it on.
enum class Absence : std::uint8_t { none, skipped, dropped, awaited };

class Learner;
/// A snapshot of a model shares the learners that never change.
using Learners = std::vector<std::shared_ptr<Learner>>;

/// The default methods pass the call on to the learners that it wraps.
class Learner {
 public:
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  virtual ~Learner() = default;

  [[nodiscard]] virtual LearnerKind kind() const = 0;
  [[nodiscard]] virtual std::size_t members() const;
  [[nodiscard]] virtual Absence absence() const { return Absence::none; }
  /// The plan of its first member. A learner that is absent has none, and must not be asked.
  [[nodiscard]] virtual const MemberPlan& plan() const { return parts_[0]->plan(); }
  /// The learners that it wraps.
  [[nodiscard]] const Learners& parts() const { return parts_; }
  /// Sets the flag of each frame that it reads.
  virtual void mark_frames(std::vector<bool>& is_read) const;

  /// Answers for each of its members in turn, and moves the sink on past them.
  virtual void answer(const FramedRows& input, AnswerSink& sink) const;
  /// How many of its members take storage from the sink. The others point into tables.
  [[nodiscard]] virtual std::size_t stored_members() const;
  /// Adds those tables, so that answers can outlive the learner.
  virtual void share_tables(std::vector<std::shared_ptr<const void>>& tables) const;

  /// Its loss on its stopping rows after each step, if it waits for cut(); else empty.
  [[nodiscard]] virtual std::span<const double> stopping_curve() const { return {}; }
  /// Ends the fit of one that was given stopping rows, by going back to that many steps.
  virtual void cut(std::size_t /*steps*/) {}

  /// True if learn() changes anything.
  [[nodiscard]] virtual bool learns() const;
  /// Learns one row. `row_weight` is null if it counts once.
  virtual void learn(const FramedRows& row, std::int32_t label, moot_time time,
                     const double* row_weight);
  /// Throws, with `advice` as the cause, unless it can take another class.
  virtual void require_room_for_class(const std::string& advice) const;
  virtual void add_class(const std::string& label);
  /// Gives the class that was `unnamed_class` its label, in a learner that keeps a list of them.
  virtual void name_last_class(const std::string& label);

  virtual void each_instance(const std::function<void(Instance&)>& visit) const;
  /// Writes what load_learner() reads after the kind.
  virtual void save(Archive& archive);

 protected:
  explicit Learner(Learners parts = {}) : parts_(std::move(parts)) {}
  explicit Learner(std::shared_ptr<Learner> part) { parts_.push_back(std::move(part)); }

  Learners parts_;
};

}  // namespace moot
