// Sets one model's predictions beside the labels of some test rows.
#pragma once

#include "core/statistics/prediction_tally.hpp"
#include "data/rows.hpp"
#include "moot/host/model.hpp"
#include "system/decisions/held_out_answers.hpp"

namespace moot {

/// The weights of some test rows, on the scale of all the data's; empty if it has none.
std::vector<double> test_weights(const Dataset& data, const RowNumbers& rows);

/// Judges held-out answers by the model's rule, but rejects none. Their weights get the mean 1. The
/// result borrows the probabilities.
std::vector<ScoredRow> scored_rows(const Model& model, const HeldOutAnswers& answers);

class Scorer {
 public:
  /// `positive` is a label, or empty for none. With a `loss` file, costs are by that matrix, and a
  /// model that has no way of its own to weigh mistakes answers by it too.
  Scorer(const Model& model, const Dataset& test, const RowNumbers& rows,
         const std::string& positive, const std::string& loss);

  /// The model's, followed by those of the test data that it does not know.
  [[nodiscard]] const std::vector<std::string>& classes() const { return classes_; }
  [[nodiscard]] const std::vector<std::int32_t>& labels() const { return labels_; }
  [[nodiscard]] Positive positive() const { return positive_; }
  [[nodiscard]] const DecisionRule& rule() const { return rule_; }

  [[nodiscard]] double cost(std::size_t label, std::size_t answer) const {
    return costs_.cost(label, answer);
  }

  /// Judges the row at that place among `rows`. The result borrows the probabilities.
  [[nodiscard]] ScoredRow judge(std::span<const double> probabilities, std::size_t row) const;
  /// Judges all the rows.
  [[nodiscard]] std::vector<ScoredRow> judge(std::span<const double> probabilities) const;

 private:
  std::vector<std::string> classes_;
  std::vector<std::int32_t> labels_;
  /// On the scale of all the data's rows, so that folds can be added together. Empty for ones.
  std::vector<double> weights_;
  Positive positive_;
  DecisionRule rule_;
  DecisionRule costs_;
};

/// The classes that a study singles out, as labels; empty where there is none.
struct ClassesOfInterest {
  ClassesOfInterest() = default;
  /// Chooses among `classes` by the data's rows. `named` takes the place of the data's positive
  /// class.
  ClassesOfInterest(const Dataset& data, const std::vector<std::string>& classes,
                    const std::string& named);

  std::string positive;
  /// The positive class, or without one the rarest, if it has under 40% of an equal share.
  std::string rare;

  /// The class that curves are drawn for.
  [[nodiscard]] const std::string& charted() const { return positive.empty() ? rare : positive; }
};

}  // namespace moot
