#include "data/text/parse_batch.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"

namespace moot {
namespace {

void parse_row(const TableReader& table, const Record& record, std::span<const Parsing> columns,
               Cells& cells, ParsedRun& run) {
  if (!table.split(record, cells)) return;
  run.has_unlisted = run.has_unlisted || cells.has_unlisted;
  const std::size_t target = *table.target();
  std::string respelled;
  const std::string_view label =
      record.late_label.empty() ? table.label(cells, respelled) : record.late_label;
  if (label.empty()) {
    run.unlabelled_after.push_back(run.lines.size());
    if (run.missing_label.empty()) run.missing_label = cells.all[target].text;
    return;
  }
  double* values = run.values.data() + run.lines.size() * run.width;
  std::string store;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Cell& cell = cells.all[i];
    if (columns[i] == Parsing::numbers) {
      values[i] = table.number(cell, i, record.line);
    } else if (i == target || !table.surely_missing(cell, i)) {
      values[i] = static_cast<double>(run.texts.size());
      if (columns[i] == Parsing::texts)
        run.texts.emplace_back(i == target ? label : level_of_cell(table, cell, i, store));
    } else {
      if (i == table.group()) refuse_missing_group(table, record.line);
      values[i] = NAN;
    }
  }
  run.row_weights.push_back(table.row_weight(cells, record.line));
  run.lines.push_back(record.line);
}

}  // namespace

std::string_view level_of_cell(const TableReader& table, const Cell& cell, std::size_t column,
                               std::string& store) {
  if (!cell.has_value()) return table.options().spellings ? cell.untrimmed() : cell.text;
  // If the column's texts turn out to be numbers, they are all read with its one decimal mark.
  const Field& field = table.fields()[column];
  return spelled(cell, store,
                 field.kind == Field::Kind::open ? field.form.decimal : Decimal::point);
}

void refuse_missing_group(const TableReader& table, std::size_t line) {
  throw RowError(fmt::format("{}: the group column {} has no value", table.records().place(line),
                             shown(table.fields()[*table.group()].name)));
}

std::vector<ParsedRun> parse_batch(const TableReader& table, std::span<const Record> batch,
                                   std::span<const Parsing> columns, bool keep_errors) {
  constexpr std::size_t run_cells = std::size_t{1} << 14;
  const std::size_t run_rows = run_cells / columns.size() + 1;
  std::vector<ParsedRun> runs((batch.size() + run_rows - 1) / run_rows);
  parallel_chunks(batch.size(), run_rows, [&](std::size_t first, std::size_t count) {
    ParsedRun run{.width = columns.size()};
    run.values.resize(count * run.width);
    Cells cells;
    for (const Record& record : batch.subspan(first, count)) {
      try {
        parse_row(table, record, columns, cells, run);
      } catch (const RowError& error) {
        if (!keep_errors) throw;
        run.errors.push_back(error);
      }
    }
    runs[first / run_rows] = std::move(run);
  });
  return runs;
}

}  // namespace moot
