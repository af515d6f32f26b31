// Which columns have a decimal point, and which a comma.
#pragma once

#include <span>
#include <vector>

#include "data/numbers.hpp"

namespace moot {

/// Counts the cells of one column by the decimal marks under which they are numbers.
struct DecimalVote {
  /// `usual` is as for decimal_marks().
  void add(std::string_view cell, Decimal usual);

  std::size_t points = 0;
  std::size_t commas = 0;
  /// Those among `commas` that have several points and no comma, such as "1.234.567".
  std::size_t grouped_by_points = 0;
  std::size_t ambiguous = 0;
  std::size_t words = 0;
};

/// Cells that can be read only one way, such as "1,5" and "0.125", settle those that can be read
/// both ways, such as "1,234": first in their own column, then in the whole table. `usual` is the
/// mark of the table's format, for a table with no such cell.
std::vector<Decimal> decimal_marks(std::span<const DecimalVote> columns, Decimal usual);

}  // namespace moot
