// The training and test rows of every fold of a protocol.
#pragma once

#include "data/splitting/weighted_rows.hpp"
#include "moot/host/compare.hpp"

namespace moot {

struct Split {
  /// They carry their part of the split rule, which the folds within a fit then follow too.
  WeightedRows training;
  /// The data that `test` indexes: the data itself, or a test set.
  const Dataset* test_data;
  RowNumbers test;
  /// The seed of the systems that are fitted on this split.
  std::uint64_t seed;
  /// Empty unless the user made it.
  std::string name{};
  /// The group of each test row, where the split has kept groups together.
  std::vector<std::int32_t> test_groups{};
};

/// The splits of one repeat. Throws if the protocol contradicts itself, or the data is too small.
std::size_t folds_of(const Dataset& data, const Protocol& protocol);

/// Borrows the data and the protocol's test set.
class Splits {
 public:
  /// Throws if the data has too few rows, groups or times.
  Splits(const Dataset& data, const Protocol& protocol);

  /// Folds x repeats.
  [[nodiscard]] std::size_t count() const { return folds_ * protocol_.repeats; }
  [[nodiscard]] Split at(std::size_t index) const;

  /// Warns where the splits are not what the user may take them for.
  void warn_of_surprises() const;

 private:
  [[nodiscard]] Folds folds_in(std::size_t repeat) const;

  const Dataset& data_;
  Protocol protocol_;
  std::size_t folds_;
  WeightedRows rows_;
};

}  // namespace moot
