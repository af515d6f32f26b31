// A plugin's classifier behind the transforms that it owns, as one member.
#pragma once

#include "system/team/member_fit.hpp"

namespace moot {

class ClassifierLearner final : public Learner {
 public:
  /// Fits it. `weights` says how much each row of the set counts for this member.
  ClassifierLearner(MemberPlan plan, const FitRows& rows, const std::vector<double>& weights,
                    Random random);
  /// Loads what it has learnt.
  ClassifierLearner(MemberPlan plan, const LearnerContext& context, Archive& archive);

  [[nodiscard]] LearnerKind kind() const override { return LearnerKind::single; }
  [[nodiscard]] std::size_t members() const override { return 1; }
  [[nodiscard]] const MemberPlan& plan() const override { return plan_; }
  void mark_frames(std::vector<bool>& is_read) const override { is_read[plan_.frame] = true; }

  void answer(const FramedRows& input, AnswerSink& sink) const override;
  /// Its degrees before they are normalised, from the frame of its plan.
  [[nodiscard]] graph::Tensor to_onnx(const FrameGraph& frame) const;
  [[nodiscard]] std::size_t stored_members() const override { return table_ ? 0 : 1; }
  void share_tables(std::vector<std::shared_ptr<const void>>& tables) const override {
    if (table_) tables.push_back(table_);
  }

  [[nodiscard]] std::span<const double> stopping_curve() const override;
  void cut(std::size_t steps) override;

  [[nodiscard]] bool learns() const override { return learns_; }
  void learn(const FramedRows& row, std::int32_t label, moot_time time,
             const double* row_weight) override;
  void require_room_for_class(const std::string& advice) const override;
  void add_class(const std::string& label) override;

  void each_instance(const std::function<void(Instance&)>& visit) const override;
  void save(Archive& archive) override;

 private:
  /// Every answer that a classifier such as a tree can give, normalised once.
  struct AnswerTable {
    std::vector<double> degrees;
    std::vector<std::int32_t> votes;
  };

  void create_transforms(const LearnerContext& context);
  void create_classifier(const LearnerContext& context);
  void fit_behind_transforms(const FitRows& rows, const std::vector<double>& weights,
                             Random random);
  /// True if the host can choose the classifier's length.
  [[nodiscard]] bool has_stopping_curve() const;
  /// The set's rows that it is to watch; none if it stops on its own or not at all.
  [[nodiscard]] RowNumbers rows_to_watch(const FitRows& rows) const;
  void fit_to_length(const LearnerContext& context, const LabelledRows& rows,
                     std::span<const double> weights, Random random, SharedWork* shared,
                     const moot_training& watched);
  /// Multiplies rows x classes degrees by `correction_`.
  void correct(double* degrees, std::size_t rows) const;
  /// Builds `table_`, if the classifier has one. It is needed anew after each change of classes.
  void tabulate_answers();
  /// Calls use(rows) with the rows as the classifier reads them.
  template <class Use>
  void with_rows(const FramedRows& input, const Use& use) const;
  void answer_rows(const moot_rows& rows, std::size_t count, AnswerSink& sink) const;
  /// In a system that keeps the degrees as given, normalises or refuses those that may exceed 1.
  void check_given_degrees(double* degrees, std::size_t rows) const;
  void look_up(const moot_rows& rows, AnswerSink& sink) const;

  MemberPlan plan_;
  DegreeShape shape_;
  /// Null unless the plan has transforms, and some of them take one of its inputs.
  std::unique_ptr<Preparation> transforms_;
  /// The plan's inputs, or with transforms all of their result.
  ColumnSelection columns_;
  std::unique_ptr<Instance> classifier_;
  decltype(moot_classifier::predict) predict_ = nullptr;
  std::shared_ptr<const AnswerTable> table_;
  /// Empty unless its rows were resampled: for each class, the factor on its degree that undoes
  /// that.
  std::vector<double> correction_;
  bool learns_ = false;
  bool awaits_cut_ = false;
};

}  // namespace moot
