// Deciding whether a column of texts holds numbers, dates or text. Files and tables in memory both
// come here, so that the same cells get the same type.
#pragma once

#include <functional>
#include <optional>

#include "data/cell_form.hpp"

namespace moot {

struct Typing {
  /// Names the data in warnings.
  std::string source;
  /// What is known beforehand. With `is_date`, the column must hold dates.
  CellForm form;
  bool may_hold_numbers = true;
  /// False for delimited text, where 007 is a number. Elsewhere it was written as a text.
  bool keeps_padded_codes = true;
  /// Whether to fill in Column::spellings.
  bool keeps_spellings = true;
  /// For a file, the place of the first cell of a level. Empty for a table in memory.
  std::function<std::string(std::size_t level)> place_of;
};

/// Makes it a column of numbers or dates if that is what its texts are. In a file, a stray word
/// among numbers is an error, whose message names the flags that settle it. A table in memory has
/// no such flags, so there the word is a missing cell, with a warning. Returns the column that is
/// derived from it, if there is one, for add_derived().
std::optional<Column> type_column(Column& column, const Typing& typing);

/// How many cells each level of a text column has.
std::vector<std::size_t> level_counts(const Column& column);

/// Gives each cell of a text column the number that `numbers` has for its level. Gaps stay gaps.
void replace_levels(Column& column, const std::vector<double>& numbers);

}  // namespace moot
