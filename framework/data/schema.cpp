#include "data/schema.hpp"

#include <algorithm>

#include "data/input_reader.hpp"
#include "data/profile.hpp"
#include "data/rows.hpp"
#include "moot/host/binding.hpp"

namespace moot {

Schema::Input input_of(const Column& column) {
  return {column.name, column.type, column.is_date, column.form, like_missing(column.levels)};
}

Schema::Input profiled_input_of(const Column& column) {
  Schema::Input input = input_of(column);
  if (column.type == ColumnType::number) input.profile = std::make_shared<ColumnProfile>(column);
  return input;
}

Schema empty_schema_of(const Dataset& data) {
  return {{},
          data.target,
          header_of(data),
          data.missing_markers,
          data.label_type,
          like_missing(data.classes)};
}

std::vector<std::string> like_missing(const std::vector<std::string>& values) {
  std::vector<std::string> found;
  for (const std::string& value : values) {
    if (marks_missing(trimmed(value))) found.emplace_back(trimmed(value));
  }
  return found;
}

std::vector<double> read_cells(const Schema& schema, std::size_t input,
                               std::span<const std::string> cells) {
  std::vector<Cell> all;
  all.reserve(cells.size());
  for (const std::string_view cell : cells) all.emplace_back(Cell::Type::string, cell);
  InputReader reader(schema.inputs.at(input), MissingMarkers(schema.missing_markers));
  reader.settle(all);
  std::vector<double> numbers;
  numbers.reserve(all.size());
  for (const Cell& cell : all) numbers.push_back(reader.read(cell).value);
  return numbers;
}

}  // namespace moot
