// The syntax of delimited text: where a record ends, and what its cells are.
#pragma once

#include <cstddef>
#include <string_view>

#include "data/cells.hpp"

namespace moot {

/// This separator stands for any run of spaces and tabs.
inline constexpr char blank_runs = ' ';
/// As a separator, says that every line is a record whatever quotes it holds.
inline constexpr char plain_lines = '\0';

/// The position of the '\n' that ends the first record, which is not one inside quotes; npos if it
/// has not arrived. A quote that nothing closes, given that `complete` text has no more to come,
/// spoils only its own line.
std::size_t record_end(std::string_view text, char separator, bool complete);

/// Trims and unquotes the cells, stopping one past the limit on columns. False if a quote is never
/// closed or has text after it.
bool split_cells(std::string_view record, char separator, Cells& cells);

}  // namespace moot
