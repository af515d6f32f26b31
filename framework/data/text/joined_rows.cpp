#include "data/text/joined_rows.hpp"

#include <cmath>
#include <map>

#include "core/base/fail.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {
namespace {

bool holds_only(const TableReader& table, const Cells& cells, std::size_t id_column) {
  for (std::size_t i = 0; i < cells.all.size(); ++i) {
    const bool feature = i != id_column && i != table.target() && !table.fields()[i].ignored;
    if (feature && !table.missing(cells.all[i], i)) return false;
  }
  return true;
}

}  // namespace

std::vector<NamedCell> named_cells(const TableReader& table, const Cells& cells) {
  std::vector<NamedCell> named;
  std::string store;
  for (std::size_t c = 0; c < cells.all.size(); ++c) {
    const Cell& cell = cells.all[c];
    if (c == table.target() || table.missing(cell, c)) continue;
    const Field& field = table.fields()[c];
    named.push_back({field.name, std::string(spelled(cell, store)),
                     cell.has_value() ? cell.value : std::nan(""), field.used});
  }
  return named;
}

JoinedRows::JoinedRows(TableReader& table, std::size_t rows, const StreamStart& start) {
  std::map<std::string, std::size_t, std::less<>> waiting;
  std::vector<std::string> ids;
  std::vector<std::string> labels;
  Record record;
  Cells cells;
  std::string respelled;
  std::string spelled_id;
  while (records_.size() < rows &&
         (start.next_record ? start.next_record(record) : table.records().next(record))) {
    std::string id;
    std::string_view label;
    try {
      if (!table.split(record, cells)) continue;
      label = table.label(cells, respelled);
      if (start.id_column) id = spelled(cells.all[*start.id_column], spelled_id);
      if (!id.empty() && label.empty()) waiting[id] = records_.size();
      if (!id.empty() && !label.empty() && holds_only(table, cells, *start.id_column)) {
        if (const auto row = waiting.extract(id)) labels[row.mapped()] = label;
        continue;
      }
    } catch (const RowError&) {  // NOLINT(bugprone-empty-catch): reported when it is parsed
    }
    records_.emplace_back(record).text = texts_.emplace_back(record.text);
    ids.push_back(std::move(id));
    labels.emplace_back(label);
  }
  if (start.find_labels) start.find_labels(ids, labels);
  for (std::size_t r = 0; r < labels.size(); ++r)
    records_[r].late_label = texts_.emplace_back(labels[r]);
  for (std::size_t r = 0; start.on_row && r < ids.size(); ++r) {
    if (ids[r].empty()) continue;
    table.split(records_[r], cells);
    const bool waits = labels[r].empty() && waiting.contains(ids[r]) && waiting[ids[r]] == r;
    start.on_row(ids[r], named_cells(table, cells),
                 waits ? table.row_weight(cells, records_[r].line) : 1, waits);
  }
  std::erase_if(waiting, [&](const auto& row) { return !labels[row.second].empty(); });
  if (!waiting.empty() && !start.on_row) {
    warn(fmt::format("{}: the labels of {} of its first rows have yet to come; those are left out",
                     table.records().source(), waiting.size()));
  }
}

}  // namespace moot
