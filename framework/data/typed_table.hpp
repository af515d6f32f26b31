// A table whose source stores numbers, dates and strings as such: a workbook, Parquet or Feather.
// Its rows come in batches of columns, and no number is turned into text on its way.
#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "data/cell_form.hpp"

namespace moot {

struct TypedBatch {
  [[nodiscard]] std::size_t line(std::size_t row) const {
    return lines.empty() ? first_line + row : lines[row];
  }
  [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const {
    const double value = columns[column].values[row];
    if (types.empty() || std::isnan(value)) return cell_of(columns[column], value);
    const Cell::Type type = types[column][row];
    if (type >= Cell::Type::number) return {type, value};
    return {type, std::string_view(columns[column].levels[static_cast<std::size_t>(value)])};
  }
  void cells_of(std::size_t row, Cells& cells) const {
    cells.reset({});
    for (std::size_t c = 0; c < columns.size(); ++c) cells.all.push_back(cell(row, c));
  }

  std::size_t rows = 0;
  std::vector<Column> columns;
  /// Empty unless a column can mix types, as in a workbook. Each cell's own type then says whether
  /// its value is a number, or an index into the column's levels.
  std::vector<std::vector<Cell::Type>> types;
  /// The rows' numbers in messages. If there are none, they count on from `first_line`.
  std::vector<std::size_t> lines;
  std::size_t first_line = 1;
};

class TypedTable {
 public:
  struct DeclaredColumn {
    enum class Holds : std::uint8_t { cells, strings, categories, row_labels, nothing_readable };
    std::string name;
    Holds holds = Holds::cells;
    /// As ColumnForm::order.
    std::vector<std::string> order;
  };

  virtual ~TypedTable() = default;
  /// Null at the end.
  virtual std::shared_ptr<const TypedBatch> next() = 0;

  /// The format, for people.
  std::string description;
  /// Empty if the header is among the rows, and has to be found there.
  std::vector<DeclaredColumn> columns;
  /// About how many rows it has; 0 if that is not known.
  std::size_t expected_rows = 0;
};

}  // namespace moot
