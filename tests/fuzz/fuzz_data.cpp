// Any bytes are a table or an Error, and a table is the same whole and row by row.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "data/cells.hpp"
#include "data/labels.hpp"
#include "data/profile.hpp"
#include "data/schema.hpp"
#include "data/spellings.hpp"
#include "input_file.hpp"
#include "moot/host/row_reader.hpp"
#include "moot/host/runtime.hpp"
#include "require.hpp"

namespace moot::fuzz {
namespace {

/// A LIBSVM index of five or six digits is valid, and takes seconds and gigabytes when sanitized.
bool has_large_index(std::string_view text) {
  std::size_t digits = 0;
  for (const char letter : text) {
    if (letter == ':' && (digits == 5 || digits == 6)) return true;
    digits = is_digit(letter) && (digits > 0 || letter != '0') ? digits + 1 : 0;
  }
  return false;
}

/// Many inputs are read with no flag.
ReadOptions options_for(std::size_t size) {
  switch (size % 16) {
    case 0:
      return {.target = "1"};
    case 1:
      return {.ignore = {"1"}, .group = "2"};
    case 2:
      return {.text = {"1"}, .numbers = {"2"}, .missing = {"0"}};
    case 3:
      return {.separator = ' ', .decimal = ','};
    case 4:
      return {.header = true};
    case 5:
      return {.header = false};
    case 6:
      return {.skip = 1};
    case 7:
      return {.encoding = "shift_jis"};
    case 8:
      return {.dates = {"1"}, .date_order = DateOrder::mdy};
    case 9:
      return {.row_weight = "2", .spellings = true};
    default:
      return {};
  }
}

Schema schema_of(const Dataset& data) {
  Schema schema = empty_schema_of(data);
  for (const Column& column : data.columns) {
    if (!column.used) continue;
    Schema::Input& input = schema.inputs.emplace_back(profiled_input_of(column));
    if (column.type == ColumnType::text)
      input.profile =
          std::make_shared<ColumnProfile>(column, std::make_shared<Levels>(column.levels));
  }
  return schema;
}

/// If both "1.5" and "1,5" are categories, a stored 1.5 may be either.
std::string key_of(std::string text) {
  std::ranges::replace(text, ',', '.');
  return strict_key(text);
}

void compare_row(const Dataset& data, std::size_t row, const RowReader& reader) {
  require(find_class(data.classes, reader.label()) == data.labels.at(row), "the labels agree");
  std::size_t input = 0;
  for (const Column& column : data.columns) {
    if (!column.used) continue;
    const double value = column.values.at(row);
    if (column.type == ColumnType::number) {
      const double read = reader.row().values[input];
      require(!std::isinf(value) && (std::isnan(value) ? std::isnan(read) : read == value),
              "the numbers agree");
    } else {
      const char* text = reader.row().texts[input];
      require(std::isnan(value) ? !text : text && key_of(column.levels.at(value)) == key_of(text),
              "the texts agree");
    }
    ++input;
  }
}

/// Passes over the rows that are refused.
void read_to_end(RowReader& reader) {
  for (;;) {
    try {
      if (!reader.next()) return;
    } catch (const RowError&) {
      continue;
    }
  }
}

void read_whole(const std::string& path, const ReadOptions& options) {
  const Dataset data = read_dataset(path, options);
  const Schema schema = schema_of(data);
  // The schema has the order that the dates turned out to be in.
  ReadOptions again = options;
  again.date_order = DateOrder::unknown;
  RowReader reader(path, again);
  reader.select(schema);
  std::size_t row = 0;
  for (;;) {
    try {
      if (!reader.next()) break;
      if (!reader.label().empty()) compare_row(data, row++, reader);
    } catch (const RowError& error) {
      if (reader.label().empty()) continue;
      // Training warns of numbers with '%' and without, where a model will not guess.
      require(std::string_view(error.what()).find("may count percent") != std::string_view::npos,
              "a row that training read can be read again");
      ++row;
    }
  }
  require(row == data.rows(), "the rows agree");
}

void read_as_stream(const std::string& path, const ReadOptions& options) {
  RowReader reader(path, options);
  reader.take(0);
  const Schema schema = schema_of(reader.take(3, [](const RowError&) {}));
  RowReader for_model(path, {}, &schema);
  for (RowReader* each : {&reader, &for_model}) {
    each->select(schema);
    read_to_end(*each);
  }
}

void read_for_other_model(const std::string& path, const ReadOptions& options) {
  const Schema schema = {.inputs = {{"a", ColumnType::number}, {"b", ColumnType::text}},
                         .target = "class",
                         .header = {"a", "b", "class"}};
  RowReader reader(path, options, &schema);
  reader.select(schema);
  read_to_end(reader);
}

}  // namespace
}  // namespace moot::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace moot::fuzz;
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  if (has_large_index(text)) return -1;
  moot::set_warning_handler([](const std::string&) {});
  const std::string path = as_file(text);
  for (const auto read : {read_whole, read_as_stream, read_for_other_model}) {
    try {
      read(path, options_for(size));
    } catch (const moot::Error&) {
      continue;
    }
  }
  return 0;
}
