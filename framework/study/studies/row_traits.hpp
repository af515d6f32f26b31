// Where two systems differ. Each of a sample of test rows is put in a bin by three traits: how much
// the members disagree on it, how hard it is, and how far it lies from the training rows. The rows
// that one system gets right and the other wrong are then counted in each bin.
#pragma once

#include "core/base/json.hpp"
#include "study/studies/fold.hpp"

namespace moot {

/// One digit for each sampled row; empty if it is not known.
using RowBins = std::string;

/// The traits that all systems share.
struct RowTraits {
  /// How many of its 7 nearest training rows are of another class (kDN; Smith, Martinez and
  /// Giraud-Carrier, 2014).
  RowBins hardness;
  /// The fifth of the sample that it falls in, by the distance to the nearest training row.
  RowBins distance;
};

/// One system's side of it.
struct RowOutcomes {
  /// The share of the votes that go against the commonest, in tenths and rounded up, to at most 5.
  RowBins disagreement;
  /// 1 for a right answer.
  RowBins hits;

  void add(std::span<const std::int32_t> votes, bool is_right);
};

/// Returns rows x the features of the default preparation, for the test rows at these places.
std::vector<double> features_of(const FittedSystem& fitted, const RowNumbers& places);

RowTraits traits_of(const FittedSystem& fitted, const Split& split, const RowNumbers& places);

/// The rows that a system mends and spoils, against a baseline.
class Contrast {
 public:
  void add(const RowTraits& traits, const RowOutcomes& system, const RowOutcomes& baseline);
  [[nodiscard]] bool empty() const { return all_.rows == 0; }
  [[nodiscard]] Json json(const std::string& baseline) const;

 private:
  struct Count {
    std::size_t rows = 0;
    std::size_t mended = 0;
    std::size_t spoiled = 0;
  };

  Count all_;
  /// For each trait, by its bins.
  std::array<std::vector<Count>, 3> by_trait_;
};

}  // namespace moot
