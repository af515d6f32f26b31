// A learner that a stream has fitted anew, on its latest rows. Those rows have their own columns,
// categories and scales, so it brings a team of its own, which prepares rows for it alone.
#pragma once

#include "data/cell_form.hpp"
#include "team/team.hpp"

namespace moot {

class Refitted final : public Learner {
 public:
  /// `own` is from a TeamJob with `only_member`. Without it, it is about to be loaded.
  explicit Refitted(const LearnerPlace& place, std::shared_ptr<Team> own = nullptr);

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::refitted; }
  [[nodiscard]] std::size_t members() const override { return inner().members(); }
  std::vector<FittedMember> fit(const FitJob& job) override;

  void answer(const TeamInput& input, AnswerSink& sink) const override;
  [[nodiscard]] std::size_t stored_members() const override { return inner().stored_members(); }

  [[nodiscard]] bool learns() const override { return inner().learns(); }
  void learn(const TeamInput& row, std::int32_t label, moot_time time,
             const double* row_weight) override;
  void require_room_for_class(const std::string& advice) const override {
    inner().require_room_for_class(advice);
  }
  void add_class(const std::string& label) override { own_->add_class(label); }
  void name_last_class(const std::string& label) override { own_->name_last_class(label); }

  void each_instance(const std::function<void(Instance&)>& visit) const override {
    inner().each_instance(visit);
  }
  void state(Archive& archive) override;

 private:
  /// One of its inputs that holds numbers or dates, which the outer team has only as texts.
  struct Spelled {
    std::size_t input;
    CellForm form;
  };

  [[nodiscard]] Learner& inner() const { return *own_->learners[0]; }
  /// False if it has an input that the outer team cannot give.
  bool find_columns();
  /// Calls use(input) with the rows as its own team prepares them.
  template <class Use>
  void with_input(const TeamInput& outer, const Use& use) const;

  LearnerPlace place_;
  std::shared_ptr<Team> own_;
  /// The outer team's columns, in the order of its own inputs.
  ColumnSelection columns_;
  std::vector<Spelled> spelled_;
};

}  // namespace moot
