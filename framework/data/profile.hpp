// What a model remembers of how one column was distributed in training. It settles what a new cell
// means where that is in doubt, and is the measure of drift.
//
// The cells are counted in bins: numbers between their quantiles, and categories each by itself.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "data/levels.hpp"
#include "moot/host/dataset.hpp"
#include "moot/sdk/archive.hpp"

namespace moot {

/// Some cells of a column, counted in the bins of its profile.
struct ColumnTally {
  double gaps = 0;
  /// The cells that are not missing.
  double values = 0;
  std::vector<double> bins;
  /// These are of the finite numbers.
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;

  [[nodiscard]] double gap_share() const { return gaps / (gaps + values); }
  ColumnTally& operator+=(const ColumnTally& other);
};

class ColumnProfile {
 public:
  /// Each cell of free text or of a sparse column is counted twice. Bin i of the first kind has
  /// those with 2^i words or more, but too few for the next. The second kind goes by one of its
  /// words.
  static constexpr std::size_t length_bins = 10;
  static constexpr std::size_t word_bins = 24;

  ColumnProfile() = default;
  /// `levels` are the categories that the model knows; null for numbers and for free text.
  explicit ColumnProfile(const Column& column, std::shared_ptr<const Levels> levels = nullptr);

  /// Adds one cell, as in Rows, to a tally.
  void count(double value, const char* text, ColumnTally& tally) const;

  [[nodiscard]] const ColumnTally& training() const { return training_; }
  /// Each of these categories has a bin, and a last bin holds all that training lacked. Training's
  /// count there is Good and Turing's estimate: the number of categories that it saw just once.
  [[nodiscard]] const Levels* levels() const { return levels_.get(); }
  /// Bin i holds the numbers up to cuts()[i], and the last those above all. The first cut lies just
  /// below the least number of training. Empty if it had none.
  [[nodiscard]] const std::vector<double>& cuts() const { return cuts_; }
  [[nodiscard]] bool has_numbers() const { return !quantiles_.empty(); }

  // What follows needs has_numbers().

  /// The number that this share of the training numbers lie below, roughly.
  [[nodiscard]] double quantile(double share) const;
  /// Numbers beyond these two are far out of the range of training.
  [[nodiscard]] std::pair<double, double> reach() const;
  /// Of the sizes of the numbers other than 0, the least and the median. Both are 0 if all are.
  [[nodiscard]] double least_size() const { return least_size_; }
  [[nodiscard]] double typical_size() const { return typical_size_; }

  void state(Archive& archive, const Schema::Input& input, std::shared_ptr<const Levels> levels);

 private:
  void describe_numbers(const std::vector<double>& values);
  void make_cuts();
  [[nodiscard]] std::size_t bin_count() const;

  bool is_text_ = false;
  bool is_date_ = false;
  std::shared_ptr<const Levels> levels_;
  /// Evenly spaced, from the least number to the greatest.
  std::vector<double> quantiles_;
  std::vector<double> cuts_;
  double least_size_ = 0;
  double typical_size_ = 0;
  ColumnTally training_;
};

/// An infinite number becomes the greatest or the least that training had. Without a profile that
/// knows those, it is missing.
double bounded(double value, const ColumnProfile* profile);

}  // namespace moot
