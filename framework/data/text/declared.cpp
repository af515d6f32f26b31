// A typed table that declares its columns, so that it has no layout to infer.
#include "core/base/fail.hpp"
#include "data/limits.hpp"
#include "data/text/format.hpp"

namespace moot {
namespace {

class DeclaredColumns : public Format {
 public:
  bool split(const Record& record, Cells& cells) const override {
    if (record.batch) {
      record.batch->cells_of(record.row, cells);
    } else if (!split_cells(record.text, ',', cells) || cells.all.size() != fields.size()) {
      fail("the checkpoint's row does not fit the table's {} columns", fields.size());
    }
    return true;
  }
};

Field field_of(const TypedTable::DeclaredColumn& column) {
  using enum TypedTable::DeclaredColumn::Holds;
  Field field{.name = column.name, .holds_strings = column.holds == strings, .order = column.order};
  if (column.holds == categories) {
    field.kind = Field::Kind::category;
    field.markers = false;
    field.reason = "declared as categories";
  }
  field.used = column.holds != row_labels && column.holds != nothing_readable;
  if (!field.used) {
    field.reason = column.holds == row_labels
                       ? "it is the index of a data frame"
                       : "it holds lists, records or another type that is not read";
  }
  return field;
}

}  // namespace

std::unique_ptr<Format> open_declared(const TypedRecords& records) {
  const TypedTable& table = records.table();
  if (table.columns.size() > limits::columns)
    fail("{}: more than the limit of {} columns", records.source(), limits::columns);
  auto format = std::make_unique<DeclaredColumns>();
  format->description = table.description;
  format->keeps_padded_codes = true;
  for (const TypedTable::DeclaredColumn& column : table.columns) {
    if (column.holds != TypedTable::DeclaredColumn::Holds::row_labels)
      format->target = format->fields.size();
    format->fields.push_back(field_of(column));
  }
  return format;
}

}  // namespace moot
