// One column of a table while its rows are read.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/text/parse_batch.hpp"
#include "data/text/table_reader.hpp"
#include "moot/host/dataset.hpp"

namespace moot {

class ColumnBuilder {
 public:
  /// A sparse format can add a column after some rows, which all have the `unlisted_cell` there.
  ColumnBuilder(Parsing mode, std::size_t earlier_rows, double unlisted_cell);

  [[nodiscard]] std::size_t levels() const { return column_.levels.size(); }
  void reserve(std::size_t rows);
  /// Makes it text rather than numbers if it ends without a value, as when a row is only peeked at.
  void note_words() { has_words_ = true; }

  void append(const ParsedRun& run, std::size_t index);
  /// Appends some rows of a typed table's column, without taking them apart into rows first.
  void append(const TableReader& table, const TypedBatch& batch, std::size_t index,
              std::span<const std::uint32_t> rows);

  /// The column as it was collected.
  Column release();
  /// The column as a feature, with its type settled. Any that is derived from it joins `derived`.
  Column finish(const TableReader& table, std::size_t index, std::vector<Column>& derived);

 private:
  /// Makes NA a gap, unless it stands among codes such as EU. There it is a code if gaps are
  /// written in another way or the user asked for categories, and otherwise a gap with a warning.
  void settle_na(const std::string& source, bool is_declared_text);
  double level_of(const std::string& text, std::size_t line);
  double value_of(const TableReader& table, const Cell& cell, std::size_t index, std::size_t line);

  Parsing mode_;
  bool has_words_ = false;
  Column column_;
  /// The levels by their hashes, so that long texts are not held twice.
  std::unordered_multimap<std::size_t, std::size_t> indices_;
  /// The line on which each level first occurs.
  std::vector<std::size_t> lines_;
};

}  // namespace moot
