// Scores of predictions, kept as sums so that folds can be added together.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <utility>

namespace moot {

struct PredictionTally {
  static constexpr std::size_t bins = 10;
  static constexpr std::size_t thresholds = 100;

  std::size_t rows = 0;
  /// Of all rows. Every other count here is such a sum of row weights.
  double weight = 0;
  double squared_weight = 0;
  double errors = 0;
  double log_loss_sum = 0;
  double brier_sum = 0;
  /// Rows by (true class, predicted class).
  std::map<std::pair<std::size_t, std::size_t>, double> confusion;
  /// By the top probability, in (0, 0.1], (0.1, 0.2], ...
  std::array<double, bins> bin_rows{};
  std::array<double, bins> bin_hits{};
  std::array<double, bins> bin_probability{};
  /// By the highest of the thresholds 0, 0.01, ..., 1 that the top probability reaches.
  std::array<double, thresholds + 1> threshold_rows{};
  std::array<double, thresholds + 1> threshold_hits{};

  /// Returns whether the prediction is right.
  bool add(std::span<const double> probabilities, std::size_t label, double row_weight = 1);
  void add(const PredictionTally& other);

  /// How many rows of equal weight would be as precise (Kish, 1965).
  [[nodiscard]] double effective_rows() const { return weight * weight / squared_weight; }
  [[nodiscard]] double balanced_accuracy() const;
  /// Over the classes that occur or are predicted.
  [[nodiscard]] double macro_f1() const;
  [[nodiscard]] double calibration_error() const;
};

}  // namespace moot
