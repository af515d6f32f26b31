// The training and test rows of every fold of a protocol.
#pragma once

#include "data/rows.hpp"
#include "moot/host/compare.hpp"

namespace moot {

struct Split {
  RowNumbers training;
  /// The data that `test` indexes: the data itself, or a test set.
  const Dataset* test_data;
  RowNumbers test;
  /// For the systems fitted on it.
  std::uint64_t seed;
  /// The data that `training` indexes.
  const Dataset* training_data;
  /// Empty unless the user made it.
  std::string name{};
};

/// The splits of one repeat.
std::size_t folds_of(const Dataset& data, const Protocol& protocol);

/// Borrows the data and the protocol's test set.
class Splits {
 public:
  /// Throws if the data has too few rows or groups.
  Splits(const Dataset& data, const Protocol& protocol);

  /// Folds x repeats.
  [[nodiscard]] std::size_t count() const { return folds_ * protocol_.repeats; }
  [[nodiscard]] Split at(std::size_t index) const;

  /// If enough test rows have a copy among their training rows to flatter the scores.
  void warn_of_straddling_copies() const;

 private:
  void check_given_splits() const;
  /// Each row's fold, or 1 if it is held out.
  [[nodiscard]] std::vector<std::uint32_t> parts_of(std::size_t repeat) const;

  const Dataset& data_;
  Protocol protocol_;
  std::size_t folds_;
};

}  // namespace moot
