#include "data/text/parse_batch.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"

namespace moot {
namespace {

void parse_row(const TableReader& table, const Record& record, std::span<const Parsing> columns,
               Cells& cells, ParsedRun& run) {
  if (!table.split(record, cells)) return;
  std::string respelled;
  const std::string_view label =
      record.late_label.empty() ? table.label(cells, respelled) : record.late_label;
  if (label.empty()) {
    run.unlabelled_after.push_back(run.lines.size());
    if (run.missing_label.empty()) run.missing_label = cells.views[*table.target()];
    return;
  }
  cells.views[*table.target()] = label;
  const std::vector<Field>& fields = table.fields();
  double* values = run.values.data() + run.lines.size() * run.width;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string_view cell = cells.views[i];
    if (columns[i] == Parsing::numbers) {
      values[i] = table.number(cell, i, fields[i].form, record.line);
    } else if (i == table.target() || !table.missing(cell, i)) {
      values[i] = static_cast<double>(run.texts.size());
      if (columns[i] == Parsing::texts) run.texts.emplace_back(cell);
    } else if (i == table.group()) {
      throw RowError(fmt::format("{}: the group column {} has no value",
                                 table.records().place(record.line),
                                 shown(table.fields()[i].name)));
    } else {
      values[i] = NAN;
    }
  }
  run.row_weights.push_back(table.row_weight(cells, record.line));
  run.lines.push_back(record.line);
}

}  // namespace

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
