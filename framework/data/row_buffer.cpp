#include "data/row_buffer.hpp"

#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace moot {
namespace {

/// The data's column for each input; null where it has none.
std::vector<const Column*> matching_columns(const Dataset& data, const Schema& schema,
                                            RowBuffer::Absent absent) {
  std::unordered_map<std::string_view, const Column*> by_name;
  for (const Column& column : data.columns) {
    if (column.used || !column.values.empty()) by_name.emplace(column.name, &column);
  }
  std::vector<const Column*> columns;
  std::vector<std::string> lacking;
  for (const Schema::Input& input : schema.inputs) {
    const auto found = by_name.find(input.name);
    columns.push_back(found == by_name.end() ? nullptr : found->second);
    if (columns.back() == nullptr) lacking.push_back(input.name);
  }
  if (!lacking.empty() && absent == RowBuffer::Absent::refuse) {
    fail("{}: lacks the columns {}", data.source, listed(lacking));
  }
  return columns;
}

}  // namespace

RowNumbers first_rows(std::size_t count) {
  RowNumbers rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::vector<std::string> header_of(const Dataset& data) {
  std::vector<std::string> names;
  names.reserve(data.columns.size() + 1);
  for (const Column& column : data.columns) names.push_back(column.name);
  names.insert(names.begin() + std::min(data.target_position, names.size()), data.target);
  return names;
}

RowBuffer::RowBuffer(const Dataset& data, const Schema& schema, std::span<const std::uint32_t> rows,
                     Absent absent)
    : count_(rows.size()), values_(rows.size() * schema.inputs.size(), std::nan("")) {
  const std::vector<const Column*> columns = matching_columns(data, schema, absent);
  const std::size_t width = columns.size();
  constexpr std::size_t cached_rows = 512;
  for (std::size_t first = 0; first < count_; first += cached_rows) {
    for (std::size_t c = 0; c < width; ++c) {
      const Column* column = columns[c];
      if (column == nullptr) continue;
      const bool text = schema.inputs[c].type == ColumnType::text;
      if (text) texts_.resize(values_.size());
      for (std::size_t r = first; r < std::min(count_, first + cached_rows); ++r) {
        const double cell = rows[r] < column->values.size() ? column->values[rows[r]] : HUGE_VAL;
        if (std::isnan(cell)) continue;
        if (column->type != schema.inputs[c].type) {
          fail("{}: column '{}' must hold {}, as it did in training", data.source, column->name,
               text ? "text" : "numbers");
        }
        if (text ? !(cell >= 0 && cell < column->levels.size()) : std::isinf(cell)) {
          fail("{}: row {} of column '{}' is infinite or out of range", data.source, rows[r] + 1,
               column->name);
        }
        if (text) {
          texts_[r * width + c] = column->levels[static_cast<std::size_t>(cell)].c_str();
        } else {
          values_[r * width + c] = cell;
        }
      }
    }
  }
}

}  // namespace moot
