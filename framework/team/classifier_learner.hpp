// A plugin's classifier behind the transforms that it owns, as one member.
#pragma once

#include "features/preparation.hpp"
#include "team/single_learner.hpp"

namespace moot {

class ClassifierLearner final : public SingleLearner {
 public:
  ClassifierLearner(const LearnerPlace& place, std::vector<std::uint32_t> inputs)
      : SingleLearner(place, std::move(inputs)) {}

  void answer(const TeamInput& input, AnswerSink& sink) const override;
  [[nodiscard]] std::size_t stored_members() const override { return table_ ? 0 : 1; }
  void share_tables(std::vector<std::shared_ptr<const void>>& tables) const override {
    if (table_) tables.push_back(table_);
  }

  [[nodiscard]] bool learns() const override { return learns_; }
  void learn(const TeamInput& row, std::int32_t label, moot_time time,
             const double* row_weight) override;
  void require_room_for_class(const std::string& advice) const override;
  void add_class(const std::string& label) override;

  void each_instance(const std::function<void(Instance&)>& visit) const override;
  void state(Archive& archive) override;

 private:
  /// Every answer that a classifier such as a tree can give, normalised once.
  struct AnswerTable {
    std::vector<double> degrees;
    std::vector<std::int32_t> votes;
  };

  void train(const FitJob& job, std::vector<double> counts) override;
  void train_behind_transforms(const FitJob& job, const std::vector<double>& weights);
  void create_transforms();
  void create_classifier();
  /// After a fit, loading or a new class.
  void take_classes();
  /// Calls use(rows) with the rows as the classifier reads them.
  template <class Use>
  void with_rows(const TeamInput& input, const Use& use) const;
  void answer_rows(const moot_rows& rows, std::size_t count, AnswerSink& sink) const;
  /// For a system that keeps the degrees as given.
  void settle_given_degrees(double* degrees, std::size_t rows) const;
  void look_up(const moot_rows& rows, AnswerSink& sink) const;

  /// Null unless the entry has transforms that each member fits for itself.
  std::unique_ptr<Preparation> transforms_;
  /// Of the entry's frame, or with transforms all of their result.
  ColumnSelection columns_;
  std::unique_ptr<Instance> classifier_;
  decltype(moot_classifier::predict) predict_ = nullptr;
  std::shared_ptr<const AnswerTable> table_;
  std::size_t classes_ = 0;
  std::size_t degree_width_ = 0;
  bool learns_ = false;
};

}  // namespace moot
