// The first rows of a sheet, or of delimited text split by one separator. The layout is inferred
// from these.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/text/records.hpp"

namespace moot {

struct SampleRow {
  /// Lines of the text above it.
  std::size_t line = 0;
  std::vector<std::string> cells;
  /// Cells up to the last that is not empty.
  std::size_t extent = 0;
  std::size_t filled = 0;
  std::size_t numbers = 0;
  /// The share of its letters that belong to numbers.
  double numeric_share = 0;
  /// Its quotes are wrong, and its only cell is the whole line.
  bool broken = false;

  /// Empty past the end of the row.
  [[nodiscard]] std::string_view cell(std::size_t i) const {
    return i < cells.size() ? std::string_view(cells[i]) : std::string_view();
  }
};

using SampleRows = std::span<const SampleRow>;

struct Sample {
  Sample(std::string_view text, char split_at, std::size_t most_rows);
  /// A row's `line` then counts from `first_line`.
  Sample(std::span<const Record> typed_rows, std::size_t first_line);

  /// Whether the row has the table's cells, give or take empty ones at its end.
  [[nodiscard]] bool fits(const SampleRow& row) const {
    return !row.broken && row.cells.size() >= extent && row.extent <= width;
  }

  char separator;
  /// Empty rows and comments are left out.
  std::vector<SampleRow> rows;
  /// The comment just above the first row, where NumPy writes the header.
  SampleRow comment;
  /// The commonest number of cells, and the commonest extent among rows that have it.
  std::size_t width = 0;
  std::size_t extent = 0;

 private:
  void measure();
};

/// The separator that makes the most regular table of `text`, with the most numbers in it.
char choose_separator(std::string_view text, const Schema* trained);

/// How many of the model's inputs the row names.
std::size_t names_matched(const SampleRow& row, const Schema& trained);

}  // namespace moot
