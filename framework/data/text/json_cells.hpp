// One JSON object as the cells of a row, for a line of a file and for a request alike. simdjson
// does the parsing.
#pragma once

#include <functional>
#include <string>

#include "data/cells.hpp"

namespace moot {

/// The key and the cell's text last only for the call.
using OnJsonCell = std::function<void(std::string_view key, const Cell& cell)>;

/// Hands on each key with its value. The keys of an inner object are joined to the outer one by a
/// point. A number keeps the digits that it was written with, and a list becomes its items with
/// blanks between them. Python's NaN and Infinity are understood. Throws BadInput with the cause.
void read_json_cells(std::string_view object, const OnJsonCell& on_cell);

/// Rewrites a list of objects as JSON Lines.
std::string json_list_as_lines(std::string& list, const std::string& source);

/// True if the text starts so, but for blanks and line ends.
bool starts_like_json(std::string_view text, std::string_view opening);

}  // namespace moot
