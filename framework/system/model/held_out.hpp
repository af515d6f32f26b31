// A system's answers on rows that no part of it was fitted on. Its reported scores, its threshold
// and its prediction sets all rest on these.
//
// The sure way is to cross-validate the whole system. Where it has folds of its own there is a
// cheap way too, which refits only the measures and the aggregator. That is slightly flattering:
// the answers that they learn from came from members which had trained on the held rows, so a
// member that is lucky on this table is both chosen and confirmed. The effect shrinks with the root
// of the rows. It is about 2 points of error on 300 rows of noise, and under 1 from 1,000 on. So
// small tables take the sure way, which they can also afford.
#pragma once

#include "moot/host/model.hpp"
#include "system/decisions/held_out_answers.hpp"
#include "system/model/fold_scores.hpp"
#include "system/team/team_fit.hpp"

namespace moot {

/// The folds on which a whole system is cross-validated; none if the rows or groups are too few.
Folds scoring_folds(const WeightedRows& rows, std::uint64_t seed);
/// True if a table is so small that a system is refitted for each of those folds.
bool is_small_table(std::size_t rows);
/// How many independent rows the answers are worth: Kish's effective number under weights, and no
/// more than the groups that they come from.
double effective_rows(const HeldOutAnswers& answers, const SplitRule& rule);

/// The log loss and the error of each member. `degrees` is rows x members x classes.
std::vector<FoldScores::Score> member_scores(const HeldOutAnswers& rows,
                                             std::span<const double> degrees, std::size_t members);
/// The mean of each column of rows x members weights; empty if all of them are 0.
std::vector<double> mean_weights(std::span<const double> weights, std::size_t members);

/// The answers are made on first use.
class HeldOut {
 public:
  /// All four must outlive it. One that is `in_haste` takes the cheap way wherever there is one.
  /// `searched` is null, or the system whose `tune` has chosen the model's. The search is then
  /// repeated in each fold.
  HeldOut(const Model& model, const WeightedRows& rows, const FitSettings& settings,
          const Validation& validation, bool in_haste = false, const System* searched = nullptr)
      : model_(model),
        rows_(rows),
        settings_(settings),
        validation_(validation),
        in_haste_(in_haste),
        searched_(searched) {}

  /// About how many times longer a fit takes for having its scores.
  static double cost_factor(const SystemSpec& system, std::size_t rows);

  /// False if the system has folds of its own, but too few rows to fill them.
  [[nodiscard]] bool can_answer() const;
  /// Where rows come in groups, only those of groups that were new to the fit.
  const HeldOutAnswers& answers();
  /// The system's validation must have folds, and the model must have its decision.
  FoldScores scores();

 private:
  [[nodiscard]] bool refits_whole_system() const;
  void cross_validate();
  /// Sets the answers on the validation rows, of new groups and of known ones.
  void cross_fit();

  const Model& model_;
  const WeightedRows& rows_;
  const FitSettings& settings_;
  const Validation& validation_;
  bool in_haste_;
  const System* searched_;
  std::optional<HeldOutAnswers> new_rows_;
  std::optional<HeldOutAnswers> known_rows_;
  /// The members' degrees from cross_validate(), rows x members x classes, if scores may be asked
  /// for.
  std::vector<double> member_degrees_;
};

/// The error is that of the model's own decision rule, though without rejection. A threshold was
/// tuned on these very rows, so each fifth of them is judged under one that is tuned on the rest.
FoldScores::Score system_score(const HeldOutAnswers& answers, const Model& model, bool retunes);

}  // namespace moot
