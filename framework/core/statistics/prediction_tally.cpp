#include "core/statistics/prediction_tally.hpp"

#include "core/statistics/losses.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {

void PredictionTally::add(const ScoredRow& row) {
  const auto& [probabilities, label, answer, cost, row_weight] = row;
  ++rows;
  classes = std::max({classes, probabilities.size(), label + 1});
  if (row_weight == 0) return;
  weight += row_weight;
  squared_weight += row_weight * row_weight;
  errors += answer != label ? row_weight : 0;
  rejected += answer ? 0 : row_weight;
  cost_sum += row_weight * cost;
  confusion[{label, answer.value_or(no_answer)}] += row_weight;
  const bool is_known = label < probabilities.size();
  log_loss_sum += row_weight * log_loss_of(is_known ? probabilities[label] : 0);
  double squares = is_known ? 0 : 1;
  for (std::size_t k = 0; k < probabilities.size(); ++k) {
    const double gap = probabilities[k] - (k == label ? 1 : 0);
    squares += gap * gap;
  }
  brier_sum += row_weight * squares;

  const std::size_t likeliest = argmax(probabilities);
  const double top = probabilities[likeliest];
  const double hit = likeliest == label ? row_weight : 0;
  std::size_t bin = 0;
  while (bin + 1 < bins && top > (bin + 1) * (1.0 / bins)) ++bin;
  bin_rows[bin] += row_weight;
  bin_hits[bin] += hit;
  bin_probability[bin] += row_weight * top;
  const std::size_t threshold = percent_reached(top);
  threshold_rows[threshold] += row_weight;
  threshold_hits[threshold] += hit;
}

void PredictionTally::add(const PredictionTally& other) {
  rows += other.rows;
  classes = std::max(classes, other.classes);
  weight += other.weight;
  squared_weight += other.squared_weight;
  errors += other.errors;
  rejected += other.rejected;
  cost_sum += other.cost_sum;
  log_loss_sum += other.log_loss_sum;
  brier_sum += other.brier_sum;
  for (const auto& [cell, count] : other.confusion) confusion[cell] += count;
  for (std::size_t b = 0; b < bins; ++b) {
    bin_rows[b] += other.bin_rows[b];
    bin_hits[b] += other.bin_hits[b];
    bin_probability[b] += other.bin_probability[b];
  }
  for (std::size_t t = 0; t <= thresholds; ++t) {
    threshold_rows[t] += other.threshold_rows[t];
    threshold_hits[t] += other.threshold_hits[t];
  }
}

double PredictionTally::score(Metric metric, Positive positive) const {
  if (metric == Metric::error) return errors / weight;
  if (metric == Metric::cost) return cost_sum / weight;
  if (metric == Metric::log_loss) return log_loss_sum / weight;
  if (metric == Metric::brier) return brier_sum / weight / (classes == 2 ? 2 : 1);
  AnswerCounts counts(classes);
  for (const auto& [cell, count] : confusion) counts.add(cell.first, cell.second, count, 0);
  return counts.score(metric, positive);
}

double PredictionTally::calibration_error() const {
  double gaps = 0;
  for (std::size_t b = 0; b < bins; ++b) gaps += std::abs(bin_probability[b] - bin_hits[b]);
  return gaps / weight;
}

}  // namespace moot
