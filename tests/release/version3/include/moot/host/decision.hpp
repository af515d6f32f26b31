// Turns probabilities into an answer, and into a set of answers.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace moot {

/// By default, the answer is the likeliest class.
struct DecisionRule {
  /// There is no answer if the top probability is lower.
  double reject_below = 0;
  /// True classes x answers. Empty if every mistake costs the same.
  std::vector<double> loss;
  /// If set, that class is the answer just where its probability reaches `threshold`.
  std::optional<std::size_t> thresholded;
  double threshold = 0;
  /// Empty, or for each class the probability from which it is in the prediction set.
  std::vector<double> set_thresholds;

  /// The class of least expected loss; the first of equals. Nothing means "don't know".
  [[nodiscard]] std::optional<std::size_t> decide(std::span<const double> probabilities) const;
  /// "Don't know" costs as much as the worst answer.
  [[nodiscard]] double cost(std::size_t label, std::optional<std::size_t> answer) const;

  /// False if the answer is always the likeliest class.
  [[nodiscard]] bool changes_answers() const {
    return reject_below > 0 || !loss.empty() || thresholded;
  }
  [[nodiscard]] bool gives_sets() const { return !set_thresholds.empty(); }
  /// Nothing is known of a class that a stream has added since, so every set holds it.
  [[nodiscard]] bool in_set(std::size_t k, double probability) const {
    return k >= set_thresholds.size() || probability >= set_thresholds[k];
  }
};

/// Changes to the decision that a model has saved.
struct DecisionOptions {
  std::optional<double> reject_below;
  /// A loss matrix, laid out as in DecisionRule. It also takes the place of a saved threshold.
  std::vector<double> loss;
  /// The share of rows whose prediction set is to hold the true class.
  std::optional<double> coverage;
  /// That share is to hold within each class.
  bool by_class = false;
};

/// A table with a row for each true class, named in its first cell, and a column for each answer,
/// both in any order.
std::vector<double> read_loss_matrix(const std::string& path,
                                     const std::vector<std::string>& classes);

}  // namespace moot
