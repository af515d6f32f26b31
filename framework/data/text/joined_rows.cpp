#include "data/text/joined_rows.hpp"

#include <map>

#include "base/fail.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {
namespace {

bool holds_only(const Table& table, const Cells& cells, std::size_t id_column) {
  for (std::size_t i = 0; i < cells.views.size(); ++i) {
    const bool feature = i != id_column && i != table.target() && !table.fields()[i].ignored;
    if (feature && !table.missing(cells.views[i], i)) return false;
  }
  return true;
}

}  // namespace

JoinedRows::JoinedRows(Table& table, std::size_t rows, std::size_t id_column) {
  std::map<std::string, std::size_t, std::less<>> waiting;
  Record record;
  Cells cells;
  std::string respelled;
  while (records_.size() < rows && table.records().next(record)) {
    try {
      if (!table.split(record, cells)) continue;
      const std::string id(cells.views[id_column]);
      const std::string_view label = table.label(cells, respelled);
      if (!id.empty() && label.empty()) waiting[id] = records_.size();
      if (!id.empty() && !label.empty() && holds_only(table, cells, id_column)) {
        const auto row = waiting.extract(id);
        if (row) records_[row.mapped()].late_label = texts_.emplace_back(label);
        continue;
      }
    } catch (const RowError&) {  // NOLINT(bugprone-empty-catch): reported when it is parsed
    }
    records_.push_back({texts_.emplace_back(record.text), record.line});
  }
  if (!waiting.empty()) {
    warn(
        fmt::format("{}: the warm-up ended before the labels of {} of its rows; those are left out",
                    table.records().source(), waiting.size()));
  }
}

}  // namespace moot
