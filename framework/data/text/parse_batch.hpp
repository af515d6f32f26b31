// Parses a batch of records on all threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/text/table_reader.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {

/// How the cells of a column are parsed.
enum class Parsing : std::uint8_t {
  numbers,
  /// Kept as written, so that the type can still be chosen at the end.
  texts,
  /// The cells are not read, but only told from missing ones.
  skipped
};

/// The labelled rows among some consecutive records.
struct ParsedRun {
  std::size_t width = 0;
  /// Row-major: a number, an index into `texts`, or NaN for a missing cell.
  std::vector<double> values;
  std::vector<std::string> texts;
  std::vector<std::size_t> lines;
  std::vector<double> row_weights;
  /// For each row without a label, how many with one came before it.
  std::vector<std::uint32_t> unlabelled_after;
  /// What one of those had for its label, such as NA.
  std::string missing_label;
  std::vector<RowError> errors;
  /// As in Cells, for any of its records.
  bool has_unlisted = false;
};

/// The text that a cell of a text column is kept as. It may point into `store`.
std::string_view level_of_cell(const TableReader& table, const Cell& cell, std::size_t column,
                               std::string& store);

[[noreturn]] void refuse_missing_group(const TableReader& table, std::size_t line);

/// Unless `keep_errors`, throws for the first row that cannot be read.
std::vector<ParsedRun> parse_batch(const TableReader& table, std::span<const Record> batch,
                                   std::span<const Parsing> columns, bool keep_errors);

}  // namespace moot
