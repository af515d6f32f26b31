// A learner that a stream has fitted anew, on its latest rows. Those rows have their own columns,
// categories and scales, so it brings an encoder of its own.
#pragma once

#include "data/cell_form.hpp"
#include "system/team/learner.hpp"

namespace moot {

class Refitted final : public Learner {
 public:
  /// `learner` reads the frames of `own`. Null if that has an input which the team cannot give.
  static std::unique_ptr<Learner> make(const LearnerContext& team, Encoder own,
                                       std::shared_ptr<Learner> learner);
  static std::unique_ptr<Learner> load(Archive& archive, const LearnerContext& team,
                                       std::size_t member);

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::refitted; }
  void mark_frames(std::vector<bool>& is_read) const override { is_read[columns_frame] = true; }

  void answer(const FramedRows& input, AnswerSink& sink) const override;
  void learn(const FramedRows& row, std::int32_t label, moot_time time,
             const double* row_weight) override;
  void add_class(const std::string& label) override;
  void save(Archive& archive) override;

 private:
  /// One of its inputs that holds numbers or dates, which the team has only as texts.
  struct Spelled {
    std::size_t input;
    CellForm form;
  };

  Refitted(Encoder own, std::shared_ptr<Learner> learner, std::size_t classes);
  /// False if one of its inputs is not among these.
  bool find_columns(const std::vector<Schema::Input>& offered);
  /// Calls use(input) with the rows in its own frames.
  template <class Use>
  void with_input(const FramedRows& outer, const Use& use) const;

  Encoder own_;
  std::size_t classes_;
  /// The team's columns, in the order of its own inputs.
  ColumnSelection columns_;
  std::vector<Spelled> spelled_;
};

}  // namespace moot
