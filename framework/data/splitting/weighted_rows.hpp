// What every fit is given: some rows of a table, which carry their weights and their split rule. A
// fold, a sample or a nested system takes a part() of them, so neither can be lost on the way.
#pragma once

#include "data/splitting/split_rule.hpp"

namespace moot {

/// The rule for all of a table's rows: by its own groups and times, or else by the entities and the
/// copies that it is found to have. `is_time_ordered` supplies times where the table names none.
SplitRule split_rule_of(const Dataset& data, bool is_time_ordered = false);

/// Warns of a column of times or of entities that makes the folds of this rule flatter a system.
/// Only the user knows whether new rows will be later ones, or of new entities.
void warn_of_flattering_folds(const Dataset& data, const SplitRule& rule);

struct WeightedRows {
  /// All the rows of a table, which must outlive them.
  static WeightedRows of(const Dataset& data, SplitRule rule);
  static WeightedRows of(const Dataset& data) { return of(data, split_rule_of(data)); }

  const Dataset* data = nullptr;
  /// The rows' numbers in the table. A row may come several times in succession.
  RowNumbers numbers;
  /// How many times each counts, in the fit and in its scores; empty if once.
  std::vector<double> weights;
  SplitRule rule;

  [[nodiscard]] std::size_t size() const { return numbers.size(); }
  /// Indices into the table's classes.
  [[nodiscard]] std::vector<std::int32_t> labels() const { return picked(data->labels, numbers); }
  /// The weights times those of the classes, which only steer the fit; empty if all are 1.
  [[nodiscard]] std::vector<double> fit_weights() const;
  /// Returns the rows at these places, with their weights and their part of the rule.
  [[nodiscard]] WeightedRows part(std::span<const std::uint32_t> places) const {
    return {data, picked(numbers, places), picked(weights, places), rule.part(places)};
  }
  /// Puts the repeats of a row, as a bootstrap makes them, in one group.
  void keep_repeats_together();
};

}  // namespace moot
