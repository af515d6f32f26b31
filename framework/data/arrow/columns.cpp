// A whole Arrow stream as the columns of a table in memory.
#include <cmath>
#include <unordered_map>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "data/arrow/batches.hpp"
#include "moot/host/read.hpp"

namespace moot {
namespace {

using Batches = std::vector<ArrowBatches::Batch>;

template <class Visit>
void each_arrow_cell(const ArrowBatches& stream, const Batches& batches, std::size_t column,
                     const Visit& visit) {
  for (const ArrowBatches::Batch& batch : batches) {
    const ArrowCells cells = stream.cells(batch, column);
    for (std::int64_t row = 0; row < batch.length; ++row) visit(cells, row);
  }
}

Column column_of(const ArrowBatches& stream, const Batches& batches, std::size_t index) {
  using enum ArrowKind;
  const ArrowKind kind = kind_of(stream.schema(index));
  Column column{.name = stream.name(index), .is_date = kind == date};
  if (kind == unreadable) {
    column.used = false;
    return column;
  }
  if (kind == integer || kind == real || kind == date) {
    each_arrow_cell(stream, batches, index, [&](const ArrowCells& cells, std::size_t row) {
      column.values.push_back(cells.number(row));
    });
    const auto loses_digits = [](double value) { return std::abs(value) >= 0x1p53; };
    if (kind != integer || std::ranges::none_of(column.values, loses_digits)) return column;
    column.values.clear();
  }
  column.type = ColumnType::text;
  column.is_untyped = kind != category;
  std::unordered_map<std::string, std::size_t> codes;
  std::string store;
  each_arrow_cell(stream, batches, index, [&](const ArrowCells& cells, std::size_t row) {
    const std::string text(cells.text(row, store));
    if (text.empty()) return column.values.push_back(NAN);
    const auto [level, is_new] = codes.try_emplace(text, codes.size());
    if (is_new) column.levels.push_back(text);
    column.values.push_back(static_cast<double>(level->second));
  });
  return column;
}

}  // namespace

std::vector<Column> read_arrow(ArrowArrayStream& stream, const std::string& source) {
  ArrowBatches reader(stream, source);
  Batches batches;
  std::size_t rows = 0;
  while (auto batch = reader.next()) rows += batches.emplace_back(std::move(*batch)).length;
  std::vector<Column> columns(reader.columns());
  parallel_for(columns.size(), [&](std::size_t c) { columns[c] = column_of(reader, batches, c); });
  for (Column& column : columns) {
    if (column.used) continue;
    column.reason = "it holds lists, records or another type that is not read";
    warn(fmt::format("{}: column {} is left out: {}", source, shown(column.name), column.reason));
    column.values.assign(rows, NAN);
  }
  return columns;
}

}  // namespace moot
