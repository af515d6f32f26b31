// Replaces members as a stream goes, by refitting them on its latest labelled rows: in turn, when a
// member's detector signals, or when inputs have come that the members lack. Every refit happens
// within the call that learns a label, so results never depend on timing.
#pragma once

#include "system/model/labelled_window.hpp"
#include "system/model/new_inputs.hpp"
#include "system/model/tickets.hpp"
#include "system/runtime/detector.hpp"

namespace moot {

class Renewal {
 public:
  enum class Cause : std::uint8_t { turn, drift, more_rows, new_inputs };

  /// The place of a learner that may be replaced. All rows here are labelled ones.
  struct Slot {
    std::size_t learner;
    /// The slot's first member.
    std::size_t member;
    const TeamEntry* entry;
    std::uint64_t refits = 0;
    /// What the latest refit was for.
    Cause cause = Cause::turn;

    /// The stream's step and its count of rows when the present member was made.
    std::uint64_t born_step = 0;
    std::uint64_t born_row = 0;
    /// The member's record since it was fitted.
    std::uint64_t answers = 0;
    std::uint64_t errors = 0;
    /// The member's latest answers, the oldest first: 1 for a wrong one.
    std::string recent_errors{};
    std::unique_ptr<DriftDetector> detector{};
    /// How often the detectors of this slot have signalled.
    std::uint64_t drifts = 0;
    /// The rows before this one are from before its last drift, and of no more use to it.
    std::uint64_t first_row = 0;
    /// The count of rows at which it has enough more of them for another refit; 0 for never.
    std::uint64_t refit_row = 0;
  };

  /// All must outlive it, and the team must be fitted or loaded. The window may be null.
  Renewal(Team& team, Combiner& combiner, LabelledWindow* window);

  /// The training rows are the first of its recent rows.
  void start_from(const WeightedRows& training, double weight_scale);
  /// Once all else has learnt the row. `was_wrong` is about the system's answer.
  void learn(const Pending& row, std::int32_t label, double weight, moot_time time, bool was_wrong);

  [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
  /// True if some member adapts, and there is room for another late column.
  [[nodiscard]] bool takes_columns() const;

  void state(Archive& archive);

 private:
  struct Order {
    Slot* slot;
    Cause cause;

    /// With more rows or new inputs, it is the same member with more to go on.
    [[nodiscard]] bool makes_new_member() const {
      return cause == Cause::turn || cause == Cause::drift;
    }
    /// True if measures and the aggregator are to forget the member that it replaces.
    [[nodiscard]] bool starts_afresh() const {
      return makes_new_member() && slot->entry->renew && slot->entry->renew->afresh;
    }
  };
  struct Successor {
    FittedLearner fitted;
    /// Its votes and degrees on the last rows of the window, if it starts afresh on one.
    Validation answers;
  };

  [[nodiscard]] static std::vector<Slot> slots_of(const Team& team);
  [[nodiscard]] std::size_t longest_window() const;
  void make_detector(Slot& slot) const;
  /// Returns true if the slot's detector signals.
  static bool record_answer(Slot& slot, bool is_wrong);
  void order_turns(bool was_wrong, std::vector<Order>& orders);
  void order_for_new_inputs(NewInputs::News news, std::vector<Order>& orders);
  /// A new learner for the slot, from the latest rows.
  [[nodiscard]] Successor refit_one(const Order& order) const;
  void refit(std::span<const Order> orders, std::uint64_t step);
  /// Notes that the slot has a new learner, and when it is to be refitted next.
  void start_record(const Order& order, std::uint64_t step);

  Team& team_;
  Combiner& combiner_;
  LabelledWindow* window_;
  std::vector<Slot> slots_;
  bool adapts_;
  RecentRows recent_;
  NewInputs new_inputs_;
  /// The labelled rows so far, and how many of them were training rows.
  std::uint64_t rows_ = 0;
  std::uint64_t training_rows_ = 0;
};

}  // namespace moot
