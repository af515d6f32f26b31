// Tables that come through Apache Arrow's C stream interface.
#include <algorithm>
#include <cmath>

#include "fronts/capi/boundary.hpp"
#include "moot/host/read.hpp"

namespace moot::capi {
namespace {

/// A moot_table has no list for the order of categories but their levels.
void list_levels_in_order(Column& column) {
  std::vector<std::string>& order = column.form.order;
  std::vector<double> places;
  for (const std::string& level : column.levels) {
    places.push_back(std::ranges::find(order, level) - order.begin());
    if (places.back() == order.size()) order.push_back(level);
  }
  for (double& value : column.values) {
    if (!std::isnan(value)) value = places[static_cast<std::size_t>(value)];
  }
  column.levels = order;
}

/// A moot_table together with all that it points to.
struct OwnedTable : moot_table {
  OwnedTable(std::vector<Column> read, const char* name)
      : moot_table{sizeof(moot_table)}, name_(name), cells_(std::move(read)) {
    for (Column& column : cells_) {
      const bool is_ordered = !column.form.order.empty();
      if (is_ordered) list_levels_in_order(column);
      std::vector<const char*>& levels = levels_.emplace_back();
      for (const std::string& level : column.levels) levels.push_back(level.c_str());
      const bool is_text = column.type == ColumnType::text;
      views_.push_back({column.name.c_str(),
                        column.values.data(),
                        1,
                        {levels.data(), levels.size()},
                        is_text ? 1 : 0,
                        is_text && !column.is_untyped ? 1 : 0});
      kinds_.push_back(column.is_date                               ? MOOT_DATES
                       : column.is_untyped                          ? MOOT_UNTYPED_TEXT
                       : is_ordered                                 ? MOOT_ORDERED_TEXT
                       : column.form.notation == Notation::duration ? MOOT_DURATIONS
                                                                    : 0);
      rows = column.values.size();
    }
    source = name_.c_str();
    column_count = views_.size();
    columns = views_.data();
    column_kinds = kinds_.data();
  }

 private:
  std::string name_;
  std::vector<Column> cells_;
  std::vector<std::vector<const char*>> levels_;
  std::vector<moot_column> views_;
  std::vector<std::uint8_t> kinds_;
};

}  // namespace
}  // namespace moot::capi

moot_failure* moot_table_from_arrow(ArrowArrayStream* stream, const char* source,
                                    moot_table** out) {
  return moot::capi::attempt(
      [&] { *out = new moot::capi::OwnedTable(moot::read_arrow(*stream, source), source); });
}

void moot_table_free(moot_table* table) { delete static_cast<moot::capi::OwnedTable*>(table); }

void moot_set_arrow_file_reader(const char* (*reader)(const char* path, ArrowArrayStream* out)) {
  moot::set_arrow_file_reader(reader);
}
