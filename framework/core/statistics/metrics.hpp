// The metrics by which systems are scored, ranked and tuned: their names, and their formulas over
// counts of answers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace moot {

enum class Metric : std::uint8_t {
  error,
  balanced_accuracy,
  macro_f1,
  log_loss,
  brier,
  auc,
  average_precision,
  precision,
  recall,
  f1,
  g_mean,
  kappa,
  mcc,
  cost
};

struct MetricInfo {
  /// What of a prediction it judges.
  enum class Judges : std::uint8_t { answers, probabilities, ranking };

  Metric metric;
  /// The metric's spelling in flags, configs and JSON.
  const char* key;
  /// The metric's name in a sentence or a table.
  const char* name;
  Judges judges;
  bool higher_is_better;
  /// True if people read it in per cent.
  bool is_percent;
  /// Over several folds it is the mean of theirs, or else that of all their rows together. A ratio
  /// of counts is biased in a fold with few rows of a class, while the rankings of two folds'
  /// models need not be on one scale (Forman and Scholz, 2010).
  bool is_mean_of_folds;

  /// Lower is better.
  [[nodiscard]] double as_loss(double score) const { return higher_is_better ? -score : score; }
};

/// Lists the metrics in the order of the enum Metric.
std::span<const MetricInfo> all_metrics();
inline const MetricInfo& info_of(Metric metric) {
  return all_metrics()[static_cast<std::size_t>(metric)];
}
/// Throws WrongCall, naming the option `metric`, if there is none of that key.
const MetricInfo& metric_named(std::string_view key);

/// The class that precision, recall, F1 and average precision are about. Without one, they are the
/// means over all classes.
using Positive = std::optional<std::size_t>;

/// All that the metrics of answers need, as sums of row weights.
class AnswerCounts {
 public:
  explicit AnswerCounts(std::size_t classes) : of_class_(classes) {}

  /// An `answer` past the last class is "don't know". A negative weight takes rows out again.
  void add(std::size_t label, std::size_t answer, double weight, double cost);
  /// Returns the score of a metric that judges answers. NaN where it is undefined, as recall is
  /// without a row of the class.
  [[nodiscard]] double score(Metric metric, Positive positive) const;

 private:
  struct ClassCounts {
    double rows = 0;
    double answered = 0;
    double hits = 0;
  };

  template <class Score>
  [[nodiscard]] double mean_over_classes(bool only_with_rows, const Score& score) const;
  [[nodiscard]] double agreement_beyond_chance(Metric metric) const;

  std::vector<ClassCounts> of_class_;
  double weight_ = 0;
  double hits_ = 0;
  double unanswered_ = 0;
  double cost_ = 0;
};

}  // namespace moot
