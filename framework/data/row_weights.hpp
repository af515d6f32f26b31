// How much each row of a table counts.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "moot/host/dataset.hpp"
#include "moot/sdk/archive.hpp"

namespace moot {

/// Throws unless each is finite and not negative. `source` names the table.
void check_row_weights(std::span<const double> weights, const std::string& source);
void check_row_weight(double weight);

/// Brings weights to the scale that penalties and priors are made for, and returns the factor.
/// Small whole numbers are counts, and stay. Of any others only the ratios mean something, whether
/// they sum to 1 or to a population, so they are made to average 1.
double scale_row_weights(std::span<double> weights, const std::string& source);

/// Keeps the weights of a stream's rows near that scale. While their mean so far lies between a
/// tenth and ten they are taken as they are. Beyond that, they are divided by it.
class StreamWeights {
 public:
  double scaled(double weight) {
    constexpr double tolerance = 10;
    mean_ += (weight - mean_) / ++rows_;
    return mean_ > tolerance || mean_ < 1 / tolerance ? weight / mean_ : weight;
  }
  void state(Archive& archive) {
    archive(mean_, rows_);
    archive.require(mean_ >= 0 && std::isfinite(mean_) && rows_ >= 0);
  }

 private:
  double mean_ = 0;
  double rows_ = 0;
};

/// Either may be empty, which stands for ones.
std::vector<double> multiplied(std::vector<double> weights, std::span<const double> factors);

/// A parsed ReadOptions::class_weight.
class ClassWeights {
 public:
  /// Every class counts once.
  ClassWeights() = default;
  /// "balanced" gives each of `classes` the same total, where they have `totals` now. Throws for a
  /// label that is none of them, unless `more_may_come`.
  ClassWeights(const std::vector<std::string>& given, const std::vector<std::string>& classes,
               std::span<const double> totals, bool more_may_come);

  /// 1 for a class that was given none.
  [[nodiscard]] double of(std::string_view label) const;

  void state(Archive& archive) {
    archive(labels_, weights_);
    archive.require(labels_.size() == weights_.size() &&
                    std::ranges::all_of(weights_, [](double weight) { return weight >= 0; }));
  }

 private:
  std::vector<std::string> labels_;
  std::vector<double> weights_;
};

/// The weight of each class's rows together.
std::vector<double> class_totals(const Dataset& data);
/// Fills Dataset::class_weights.
void apply_class_weights(Dataset& data, const ClassWeights& weights);

}  // namespace moot
