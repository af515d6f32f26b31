#include "statistics/metrics.hpp"

#include "moot/sdk/matrix.hpp"
#include "statistics/losses.hpp"

namespace moot {
namespace {

struct ClassCounts {
  double rows = 0;
  double predicted = 0;
  double hits = 0;
};

std::map<std::size_t, ClassCounts> counts_by_class(const PredictionTally& tally) {
  std::map<std::size_t, ClassCounts> counts;
  for (const auto& [cell, rows] : tally.confusion) {
    counts[cell.first].rows += rows;
    counts[cell.second].predicted += rows;
    if (cell.first == cell.second) counts[cell.first].hits += rows;
  }
  return counts;
}

/// Compares as --reject-below does, which truncating 100 p would not: 100 * 0.29 is under 29.
std::size_t highest_threshold(double probability) {
  constexpr double steps = PredictionTally::thresholds;
  const double nearest = std::min(std::round(probability * steps), steps);
  return static_cast<std::size_t>(probability < nearest / steps ? nearest - 1 : nearest);
}

}  // namespace

bool PredictionTally::add(std::span<const double> probabilities, std::size_t label,
                          double row_weight) {
  const std::size_t predicted = argmax(probabilities);
  const double hit = predicted == label ? row_weight : 0;
  ++rows;
  if (row_weight == 0) return predicted == label;
  weight += row_weight;
  squared_weight += row_weight * row_weight;
  errors += row_weight - hit;
  confusion[{label, predicted}] += row_weight;
  log_loss_sum += row_weight * log_loss_of(probabilities[label]);
  double squares = 0;
  for (std::size_t k = 0; k < probabilities.size(); ++k) {
    const double gap = probabilities[k] - (k == label ? 1 : 0);
    squares += gap * gap;
  }
  brier_sum += row_weight * (probabilities.size() == 2 ? squares / 2 : squares);

  const double top = probabilities[predicted];
  std::size_t bin = 0;
  while (bin + 1 < bins && top > (bin + 1) * (1.0 / bins)) ++bin;
  bin_rows[bin] += row_weight;
  bin_hits[bin] += hit;
  bin_probability[bin] += row_weight * top;
  const std::size_t threshold = highest_threshold(top);
  threshold_rows[threshold] += row_weight;
  threshold_hits[threshold] += hit;
  return predicted == label;
}

void PredictionTally::add(const PredictionTally& other) {
  rows += other.rows;
  weight += other.weight;
  squared_weight += other.squared_weight;
  errors += other.errors;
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

double PredictionTally::balanced_accuracy() const {
  double recalls = 0;
  double classes = 0;
  for (const auto& [label, counts] : counts_by_class(*this)) {
    if (counts.rows == 0) continue;
    recalls += counts.hits / counts.rows;
    ++classes;
  }
  return recalls / classes;
}

double PredictionTally::macro_f1() const {
  const auto classes = counts_by_class(*this);
  double sum = 0;
  for (const auto& [label, counts] : classes) {
    sum += 2 * counts.hits / (counts.rows + counts.predicted);
  }
  return sum / classes.size();
}

double PredictionTally::calibration_error() const {
  double gaps = 0;
  for (std::size_t b = 0; b < bins; ++b) gaps += std::abs(bin_probability[b] - bin_hits[b]);
  return gaps / weight;
}

}  // namespace moot
