// Counts of the numbers and the words in a column of undeclared type, which decide what it holds.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "data/numbers.hpp"

namespace moot {

class CellCounts {
 public:
  /// Counts a cell that is not missing, `times` over.
  void add(std::string_view cell, Decimal decimal, std::size_t times = 1);

  /// True for numbers alone, and for numbers among which the words can only be strays.
  [[nodiscard]] bool holds_numbers() const;
  /// True if the numbers are too many to be codes.
  [[nodiscard]] bool holds_measurements() const;
  [[nodiscard]] std::size_t numbers() const { return numbers_.cells; }
  [[nodiscard]] std::size_t words() const { return words_.cells; }
  /// Whether any cell is like 007.
  [[nodiscard]] bool has_padded_codes() const { return has_padded_codes_; }
  /// Whether any is a whole number with more digits than a double holds.
  [[nodiscard]] bool has_long_codes() const { return has_long_codes_; }

 private:
  struct Tally {
    std::size_t cells = 0;
    /// Hashes of the first few distinct cells.
    std::vector<std::size_t> distinct;
  };
  Tally numbers_;
  Tally words_;
  bool has_padded_codes_ = false;
  bool has_long_codes_ = false;
};

}  // namespace moot
