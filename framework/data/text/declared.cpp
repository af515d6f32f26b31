// The lines of a converted table whose columns are declared, so that it has no layout to infer.
#include "core/base/fail.hpp"
#include "data/limits.hpp"
#include "data/text/format.hpp"

namespace moot {
namespace {

class DeclaredColumns : public Format {
 public:
  bool split(std::string_view record, Cells& cells) const override {
    if (!split_cells(record, ',', cells) || cells.views.size() != fields.size())
      fail("the row is longer than the limit of {} MiB", limits::line_bytes >> 20);
    return true;
  }
};

}  // namespace

std::unique_ptr<Format> open_declared(Records& records) {
  using enum ConvertedTable::DeclaredColumn::Holds;
  const ConvertedTable& table = *records.converted();
  if (table.columns.size() > limits::columns)
    fail("{}: more than the limit of {} columns", records.source(), limits::columns);
  auto format = std::make_unique<DeclaredColumns>();
  format->description = table.description;
  format->keeps_padded_codes = true;
  format->target = table.columns.size() - 1;
  for (const auto& [name, holds] : table.columns) {
    Field& field =
        format->fields.emplace_back(Field{.name = name, .used = holds != nothing_readable});
    if (!field.used) field.reason = "it holds lists, records or another type that is not read";
    field.holds_strings = holds == strings;
    if (holds != categories) continue;
    field.kind = Field::Kind::category;
    field.markers = false;
    field.reason = "declared as categories";
  }
  records.set_separator(',');
  return format;
}

}  // namespace moot
