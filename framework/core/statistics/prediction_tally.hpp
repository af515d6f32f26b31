// Scores of predictions, kept as sums so that folds can be added together.
#pragma once

#include <map>

#include "core/statistics/ranking.hpp"

namespace moot {

/// A row's prediction, beside its label.
struct ScoredRow {
  std::span<const double> probabilities;
  /// It may lie past the probabilities, for a class that was not yet known.
  std::size_t label = 0;
  /// Nothing is "don't know", which counts as wrong.
  std::optional<std::size_t> answer;
  /// The loss that the answer incurs.
  double cost = 0;
  double weight = 1;
};

struct PredictionTally {
  static constexpr std::size_t bins = 10;
  static constexpr std::size_t thresholds = 100;
  /// Stands for "don't know" in `confusion`.
  static constexpr std::size_t no_answer = UINT32_MAX;

  std::size_t rows = 0;
  std::size_t classes = 0;
  /// The total weight of the rows. Every other count here is such a sum of row weights.
  double weight = 0;
  double squared_weight = 0;
  double errors = 0;
  double rejected = 0;
  double cost_sum = 0;
  double log_loss_sum = 0;
  double brier_sum = 0;
  /// Rows by (true class, answer).
  std::map<std::pair<std::size_t, std::size_t>, double> confusion;
  /// Rows are binned by their top probability, in (0, 0.1], (0.1, 0.2] and so on. A hit is a row of
  /// that likeliest class.
  std::array<double, bins> bin_rows{};
  std::array<double, bins> bin_hits{};
  std::array<double, bins> bin_probability{};
  /// By the highest of the thresholds 0, 0.01, ..., 1 that the top probability reaches.
  std::array<double, thresholds + 1> threshold_rows{};
  std::array<double, thresholds + 1> threshold_hits{};

  void add(const ScoredRow& row);
  void add(const PredictionTally& other);

  /// How many rows of equal weight would be as precise (Kish, 1965).
  [[nodiscard]] double effective_rows() const { return weight * weight / squared_weight; }
  /// NaN for a metric of the ranking, which sums cannot give.
  [[nodiscard]] double score(Metric metric, Positive positive) const;
  [[nodiscard]] double calibration_error() const;
};

/// All that any metric needs of some rows.
struct Scorecard {
  /// `ranked_cells` bounds the memory of the ClassRankings. With 0 it keeps none, which is much
  /// faster.
  explicit Scorecard(std::size_t ranked_cells = std::size_t{1} << 22)
      : rankings(ranked_cells), ranks(ranked_cells > 0) {}

  void add(const ScoredRow& row) {
    tally.add(row);
    if (ranks) rankings.add(row.probabilities, row.label, row.weight);
  }
  [[nodiscard]] double score(Metric metric, Positive positive) {
    const bool is_ranking = info_of(metric).judges == MetricInfo::Judges::ranking;
    return is_ranking ? rankings.score(metric, positive) : tally.score(metric, positive);
  }

  PredictionTally tally;
  ClassRankings rankings;
  bool ranks;
};

}  // namespace moot
