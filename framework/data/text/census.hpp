// Whether a column of undeclared type holds numbers or text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "data/numbers.hpp"

namespace moot {

class Census {
 public:
  /// Counts a cell that is not missing, `times` over.
  void add(std::string_view cell, Decimal decimal, std::size_t times = 1);

  /// True for numbers alone, and for numbers among which the words can only be strays.
  [[nodiscard]] bool holds_numbers() const;
  [[nodiscard]] std::size_t numbers() const { return numbers_.cells; }
  [[nodiscard]] std::size_t words() const { return words_.cells; }

 private:
  struct Tally {
    std::size_t cells = 0;
    /// Hashes of the first few distinct cells.
    std::vector<std::size_t> distinct;
  };
  Tally numbers_;
  Tally words_;
};

}  // namespace moot
