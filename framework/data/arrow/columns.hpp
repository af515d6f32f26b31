// One of Arrow's arrays as a Column.
#pragma once

#include <string_view>

#include "data/arrow/interface.hpp"
#include "moot/host/dataset.hpp"

namespace moot {

enum class ArrowKind : std::uint8_t { number, date, duration, truth, text, category, unreadable };

ArrowKind kind_of(const ArrowSchema& column);

/// The value under that key in the metadata of a column or a table; empty if there is none.
std::string_view arrow_metadata(const ArrowSchema& schema, std::string_view key);

/// Reads `rows` cells from `offset` on. Strings and flags become untyped texts, and so do whole
/// numbers that a double cannot hold. A column of an unreadable kind is unused, and all missing.
Column read_arrow_column(const ArrowSchema& schema, const ArrowArray& array, std::size_t offset,
                         std::size_t rows);

/// Turns a column of numbers or dates into one of their spellings.
void spell_column(Column& column);

}  // namespace moot
