#include "core/statistics/metrics.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"

namespace moot {

std::span<const MetricInfo> all_metrics() {
  using enum MetricInfo::Judges;
  static constexpr MetricInfo metrics[] = {
      // The last three: higher is better, in per cent, mean of the folds.
      {Metric::error, "error", "error", answers, false, true, true},
      {Metric::balanced_accuracy, "balanced_accuracy", "balanced accuracy", answers, true, true,
       false},
      {Metric::macro_f1, "macro_f1", "macro F1", answers, true, false, false},
      {Metric::log_loss, "log_loss", "log loss", probabilities, false, false, true},
      {Metric::brier, "brier", "Brier score", probabilities, false, false, false},
      {Metric::auc, "auc", "AUC", ranking, true, false, true},
      {Metric::average_precision, "average_precision", "average precision", ranking, true, false,
       true},
      {Metric::precision, "precision", "precision", answers, true, true, false},
      {Metric::recall, "recall", "recall", answers, true, true, false},
      {Metric::f1, "f1", "F1", answers, true, false, false},
      {Metric::g_mean, "g_mean", "G-mean", answers, true, false, false},
      {Metric::kappa, "kappa", "kappa", answers, true, false, false},
      {Metric::mcc, "mcc", "MCC", answers, true, false, false},
      {Metric::cost, "cost", "cost", answers, false, false, true}};
  return metrics;
}

const MetricInfo& metric_named(std::string_view key) {
  std::vector<std::string> keys;
  for (const MetricInfo& info : all_metrics()) {
    if (keys.emplace_back(info.key) == key) return info;
  }
  fail<WrongCall>("{} is one of {}, not {}", option("metric"), listed(keys, keys.size()),
                  shown(key));
}

void AnswerCounts::add(std::size_t label, std::size_t answer, double weight, double cost) {
  weight_ += weight;
  cost_ += weight * cost;
  of_class_[label].rows += weight;
  (answer < of_class_.size() ? of_class_[answer].answered : unanswered_) += weight;
  if (answer != label) return;
  of_class_[label].hits += weight;
  hits_ += weight;
}

/// Over the classes that have rows, or also over those that were only given as an answer.
template <class Score>
double AnswerCounts::mean_over_classes(bool only_with_rows, const Score& score) const {
  double sum = 0;
  double classes = 0;
  for (const ClassCounts& counts : of_class_) {
    if (counts.rows == 0 && (only_with_rows || counts.answered == 0)) continue;
    sum += score(counts);
    ++classes;
  }
  return sum / classes;
}

/// Cohen's kappa and Matthews's correlation have one numerator.
double AnswerCounts::agreement_beyond_chance(Metric metric) const {
  const double all_pairs = weight_ * weight_;
  double by_chance = 0;
  double like_labels = 0;
  double like_answers = unanswered_ * unanswered_;
  for (const ClassCounts& counts : of_class_) {
    by_chance += counts.rows * counts.answered;
    like_labels += counts.rows * counts.rows;
    like_answers += counts.answered * counts.answered;
  }
  // Sums of weights in different orders differ by rounding, which must not pass for a spread.
  const auto short_of_all = [&](double pairs) {
    return all_pairs - pairs > 1e-13 * all_pairs ? all_pairs - pairs : 0;
  };
  const double gain = hits_ * weight_ - by_chance;
  if (metric == Metric::kappa)
    return short_of_all(by_chance) > 0 ? gain / short_of_all(by_chance) : std::nan("");
  const double spread = std::sqrt(short_of_all(like_labels) * short_of_all(like_answers));
  return spread > 0 ? gain / spread : 0;
}

double AnswerCounts::score(Metric metric, Positive positive) const {
  if (weight_ == 0) return std::nan("");
  const auto share = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
  const auto precision = [&](const ClassCounts& c) { return share(c.hits, c.answered); };
  const auto recall = [&](const ClassCounts& c) { return share(c.hits, c.rows); };
  const auto f1 = [&](const ClassCounts& c) { return share(2 * c.hits, c.rows + c.answered); };
  const ClassCounts* own = positive ? &of_class_.at(*positive) : nullptr;
  switch (metric) {
    case Metric::error:
      return (weight_ - hits_) / weight_;
    case Metric::cost:
      return cost_ / weight_;
    case Metric::balanced_accuracy:
      return mean_over_classes(true, recall);
    case Metric::g_mean:
      return std::exp(
          mean_over_classes(true, [&](const ClassCounts& c) { return std::log(recall(c)); }));
    case Metric::macro_f1:
      return mean_over_classes(false, f1);
    case Metric::precision:
      return own != nullptr ? precision(*own) : mean_over_classes(false, precision);
    case Metric::recall:
      if (own == nullptr) return mean_over_classes(false, recall);
      return own->rows > 0 ? recall(*own) : std::nan("");
    case Metric::f1:
      if (own == nullptr) return mean_over_classes(false, f1);
      return own->rows + own->answered > 0 ? f1(*own) : std::nan("");
    case Metric::kappa:
    case Metric::mcc:
      return agreement_beyond_chance(metric);
    default:
      return std::nan("");
  }
}

}  // namespace moot
