// How much each row of a table counts.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "moot/host/dataset.hpp"
#include "moot/sdk/archive.hpp"

namespace moot {

/// Checks the weights of some `rows` of the data named `source`, and brings them to a scale that
/// penalties and priors are made for. Small whole numbers are counts, and stay. Of any others only
/// the ratios mean something, whether they sum to 1 or to a population, so they are made to
/// average 1.
void settle_row_weights(std::span<double> weights, std::span<const std::uint32_t> rows,
                        const std::string& source);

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
void apply_class_weights(Dataset& data, const ClassWeights& weights);

}  // namespace moot
