// Refusing a table that memory should not be asked to hold, before it is read.
#pragma once

#include "core/base/fail.hpp"
#include "data/limits.hpp"
#include "data/text/table_reader.hpp"

namespace moot {

inline void refuse_large_table(const TableReader& table, std::size_t rows, const char* about = "") {
  if (rows * table.fields().size() <= limits::cells) return;
  fail("{}: {}{} rows of {} columns pass the limit of {} cells", table.records().source(), about,
       rows, table.fields().size(), limits::cells);
}

/// A file of very many columns, nearly all left out of each row, would take thousands of times its
/// size if each became a column.
inline void refuse_vast_sparse_table(const TableReader& table, std::span<const Record> batch,
                                     std::size_t rows) {
  // An entry takes some ten bytes, so this is about one cell in a hundred.
  constexpr std::size_t columns_per_byte = 10;
  const std::size_t columns = table.fields().size();
  if (columns <= limits::sparse_columns || batch.empty() || batch[0].batch) return;
  std::size_t bytes = 0;
  for (const Record& record : batch) bytes += record.text.size() + 1;
  if (bytes / batch.size() * columns_per_byte >= columns || rows * columns <= limits::sparse_cells)
    return;
  fail(
      "{}: about {} sparse rows of {} columns would take {} MB, past the limit of {} such "
      "columns; a LIBSVM file stays sparse, unless a flag or a member needs its single columns",
      table.records().source(), rows, columns, rows * columns * sizeof(double) / 1'000'000,
      limits::sparse_columns);
}

}  // namespace moot
