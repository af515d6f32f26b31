// Counts of the numbers and the words in a column of undeclared type, which decide what it holds.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "data/cell_form.hpp"

namespace moot {

class CellCounts {
 public:
  /// Counts a cell that is not missing, `times` over.
  void add(const Cell& cell, Decimal decimal, std::size_t times = 1);

  /// True for numbers alone, and for numbers among which the words can only be strays.
  [[nodiscard]] bool holds_numbers() const;
  /// True if the numbers are too many to be codes.
  [[nodiscard]] bool holds_measurements() const;
  /// True if its source stores every cell as a date.
  [[nodiscard]] bool holds_stored_dates() const { return dates_ > 0 && dates_ == words(); }
  /// What most of the numbers stand for.
  [[nodiscard]] Notation notation() const;
  /// Cells such as "INF" and "CAD -" are numbers only beside some that are written in figures.
  [[nodiscard]] std::size_t numbers() const { return has_figures_ ? numbers_.cells : 0; }
  [[nodiscard]] std::size_t words() const { return words_.cells + numbers_.cells - numbers(); }
  /// Whether any cell is like 007.
  [[nodiscard]] bool has_padded_codes() const { return has_padded_codes_; }
  /// Whether any is a whole number with more digits than a double holds.
  [[nodiscard]] bool has_long_codes() const { return has_long_codes_; }
  /// Whether any is like >20 or 20+, among numbers that have no unit.
  [[nodiscard]] bool has_capped_values() const { return has_capped_values_ && units_.empty(); }

  /// Warns if the numbers come in several currencies, or both with and without a percent sign.
  void warn_of_mixed_units(const std::string& source, const std::string& column) const;

 private:
  struct Tally {
    void add(std::size_t hash);

    std::size_t cells = 0;
    /// Hashes of the first few distinct cells.
    std::vector<std::size_t> distinct;
  };

  void add_unit(const Cell& cell, double value);

  Tally numbers_;
  Tally words_;
  std::size_t dates_ = 0;
  std::size_t percentages_ = 0;
  std::size_t durations_ = 0;
  std::set<std::string> units_;
  bool has_figures_ = false;
  bool has_bare_numbers_ = false;
  bool has_padded_codes_ = false;
  bool has_long_codes_ = false;
  bool has_capped_values_ = false;
};

}  // namespace moot
