// A column's type is a short format text: "l" is int64, "u" a string, "tsu:" microseconds.
#include "data/arrow/columns.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <unordered_map>
#include <utility>

#include "core/base/fail.hpp"
#include "data/cell_form.hpp"

namespace moot {
namespace {

constexpr std::string_view integer_formats = "cCsSiIlL";

/// The buffers of an array of single values, which need not be aligned.
class ArrowValues {
 public:
  ArrowValues(const ArrowSchema& schema, const ArrowArray& array, std::size_t offset,
              std::size_t rows)
      : array_(array), format_(schema.format), offset_(offset + array.offset), rows_(rows) {}

  /// Dates and durations are seconds. NaN is a missing cell.
  [[nodiscard]] std::vector<double> numbers() const {
    if (format_ == "n") return std::vector<double>(rows_, NAN);
    std::vector<double> values = stored_numbers();
    for (std::size_t r = 0; r < rows_ && array_.null_count != 0; ++r) {
      if (is_missing(r)) values[r] = NAN;
    }
    return values;
  }

  /// Fills in a text column, with each distinct text once.
  void read_texts(Column& column) const {
    std::unordered_map<std::string, std::size_t> codes;
    std::string key;
    column.values.assign(rows_, NAN);
    for (std::size_t r = 0; r < rows_; ++r) {
      if (is_missing(r) || text_at(offset_ + r, key).empty()) continue;
      std::ranges::replace(key, '\0', ' ');
      const auto [level, is_new] = codes.try_emplace(key, codes.size());
      if (is_new) column.levels.push_back(key);
      column.values[r] = static_cast<double>(level->second);
    }
  }

 private:
  template <class Value>
  [[nodiscard]] Value stored(std::size_t at, std::size_t buffer = 1) const {
    Value value;
    std::memcpy(&value, start_of(buffer) + at * sizeof value, sizeof value);
    return value;
  }
  [[nodiscard]] const char* start_of(std::size_t buffer) const {
    return static_cast<const char*>(array_.buffers[buffer]);
  }
  [[nodiscard]] bool bit(std::size_t at, std::size_t buffer) const {
    return (stored<std::uint8_t>(at / 8, buffer) >> at % 8 & 1) != 0;
  }
  [[nodiscard]] bool is_missing(std::size_t row) const {
    return array_.buffers[0] != nullptr && !bit(offset_ + row, 0);
  }

  template <class Value, class Convert = std::identity>
  [[nodiscard]] std::vector<double> all(const Convert& convert = {}) const {
    std::vector<double> values(rows_);
    for (std::size_t r = 0; r < rows_; ++r)
      values[r] = static_cast<double>(convert(stored<Value>(offset_ + r)));
    return values;
  }

  [[nodiscard]] std::vector<double> stored_numbers() const {
    switch (format_[0]) {
      case 'c':
        return all<std::int8_t>();
      case 'C':
        return all<std::uint8_t>();
      case 's':
        return all<std::int16_t>();
      case 'S':
        return all<std::uint16_t>();
      case 'i':
        return all<std::int32_t>();
      case 'I':
        return all<std::uint32_t>();
      case 'l':
        return all<std::int64_t>();
      case 'L':
        return all<std::uint64_t>();
      case 'e':
        return all<std::uint16_t>(half_precision);
      case 'f':
        return all<float>();
      case 'g':
        return all<double>();
      case 't':
        return seconds();
      default:
        return decimals();
    }
  }

  static double half_precision(std::uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double size = exponent == 0   ? std::ldexp(fraction, -24)
                        : exponent < 31 ? std::ldexp(1024 + fraction, exponent - 25)
                        : fraction == 0 ? HUGE_VAL
                                        : NAN;
    return bits >> 15 == 0 ? size : -size;
  }

  /// To the microsecond, as a date in a file is read.
  [[nodiscard]] std::vector<double> seconds() const {
    const auto in_seconds = [unit = format_[2]](std::int64_t count) {
      if (unit == 'n') count = count / 1000 - (count % 1000 < 0 ? 1 : 0);
      return unit == 'D' ? 86400.0 * count : count / (unit == 's' ? 1 : unit == 'm' ? 1e3 : 1e6);
    };
    const bool is_short = format_ == "tdD" || format_ == "tts" || format_ == "ttm";
    return is_short ? all<std::int32_t>(in_seconds) : all<std::int64_t>(in_seconds);
  }

  /// The format is "d:precision,scale", and perhaps ",bits". Going through the digits gives the
  /// nearest double.
  [[nodiscard]] std::vector<double> decimals() const {
    const std::vector<std::string> parts = split(format_, ',');
    const auto scaled = [scale = std::stoi(parts.at(1))](auto whole) {
      return plain_number(fmt::format("{}e{}", whole, -scale)).value_or(NAN);
    };
    const std::string bits = parts.size() > 2 ? parts[2] : "128";
    if (bits == "32") return all<std::int32_t>(scaled);
    if (bits == "64") return all<std::int64_t>(scaled);
    if (bits == "128") return all<__int128_t>(scaled);
    return all<std::array<__int128_t, 2>>([&](const std::array<__int128_t, 2>& halves) {
      const auto [low, high] = halves;
      if (high == (low < 0 ? -1 : 0)) return scaled(low);
      return std::ldexp(scaled(high), 128) + scaled(static_cast<__uint128_t>(low));
    });
  }

  const std::string& text_at(std::size_t at, std::string& text) const {
    if (format_ == "b") return text = bit(at, 1) ? "True" : "False";
    if (format_ == "l") return text = std::to_string(stored<std::int64_t>(at));
    if (format_ == "L") return text = std::to_string(stored<std::uint64_t>(at));
    if (format_[0] == 'v') {
      // Four 32-bit words: the length, and then a short text itself, or where a longer one is.
      constexpr std::size_t longest_inline = 12;
      const auto word = [&](std::size_t i) -> std::size_t {
        return stored<std::uint32_t>(4 * at + i);
      };
      return text.assign(
          word(0) <= longest_inline ? start_of(1) + 16 * at + 4 : start_of(2 + word(2)) + word(3),
          word(0));
    }
    const auto offset = [&](std::size_t i) -> std::size_t {
      return format_ == "U" || format_ == "Z" ? stored<std::int64_t>(i) : stored<std::int32_t>(i);
    };
    return text = std::string_view(start_of(2) + offset(at), offset(at + 1) - offset(at));
  }

  const ArrowArray& array_;
  std::string_view format_;
  std::size_t offset_;
  std::size_t rows_;
};

Column whole_arrow_column(const ArrowSchema& schema, const ArrowArray& array) {
  return read_arrow_column(schema, array, 0, array.length);
}

/// Replaces the column's values by those at `places`.
void gather_values(Column& column, std::vector<double> places, const ArrowSchema& schema) {
  for (double& place : places) {
    if (place < 0 || place >= column.values.size())
      fail("column {} has a code that its dictionary lacks", shown(schema.name ? schema.name : ""));
    if (!std::isnan(place)) place = column.values[static_cast<std::size_t>(place)];
  }
  column.values = std::move(places);
}

Column read_dictionary(const ArrowSchema& schema, const ArrowArray& array, std::size_t offset,
                       std::size_t rows) {
  constexpr std::int64_t ordered_flag = 1;
  Column column = whole_arrow_column(*schema.dictionary, *array.dictionary);
  if (column.type == ColumnType::number) spell_column(column);
  column.is_untyped = kind_of(schema) != ArrowKind::category;
  if ((schema.flags & ordered_flag) != 0) column.form.order = column.levels;
  gather_values(column, ArrowValues(schema, array, offset, rows).numbers(), schema);
  return column;
}

/// The first child has the row at which each run ends, and the second the run's value.
Column read_runs(const ArrowSchema& schema, const ArrowArray& array, std::size_t offset,
                 std::size_t rows) {
  const std::vector<double> ends =
      whole_arrow_column(*schema.children[0], *array.children[0]).values;
  Column column = whole_arrow_column(*schema.children[1], *array.children[1]);
  std::vector<double> runs(rows);
  for (std::size_t r = 0; r < rows; ++r)
    runs[r] = std::ranges::upper_bound(ends, array.offset + offset + r) - ends.begin();
  gather_values(column, std::move(runs), schema);
  return column;
}

}  // namespace

ArrowKind kind_of(const ArrowSchema& column) {
  using enum ArrowKind;
  const std::string_view format = column.format;
  const auto is_one_of = [&](std::string_view letters) {
    return format.size() == 1 && letters.find(format[0]) != format.npos;
  };
  if (column.dictionary != nullptr) {
    // Moot's Parquet module marks the plain strings that it hands on in a dictionary.
    if (!arrow_metadata(column, "moot:strings").empty()) return text;
    return kind_of(*column.dictionary) == unreadable ? unreadable : category;
  }
  if (format == "+r") return kind_of(*column.children[1]);
  if (is_one_of(integer_formats) || is_one_of("nefg") || format.starts_with("d:")) return number;
  if (format == "b") return truth;
  if (is_one_of("uUzZ") || format == "vu" || format == "vz") return text;
  if (format.starts_with("tD")) return duration;
  const bool is_date =
      format.starts_with("td") || format.starts_with("tt") || format.starts_with("ts");
  return is_date ? date : unreadable;
}

/// The metadata is a count of pairs, and then each key and each value after its length.
std::string_view arrow_metadata(const ArrowSchema& schema, std::string_view key) {
  const char* at = schema.metadata;
  const auto take_count = [&] {
    std::int32_t count = 0;
    std::memcpy(&count, std::exchange(at, at + sizeof count), sizeof count);
    return static_cast<std::size_t>(count);
  };
  const auto take_text = [&] {
    const std::size_t length = take_count();
    return std::string_view(std::exchange(at, at + length), length);
  };
  for (std::size_t pairs = at != nullptr ? take_count() : 0; pairs > 0; --pairs) {
    const bool is_wanted = take_text() == key;
    if (const std::string_view value = take_text(); is_wanted) return value;
  }
  return {};
}

Column read_arrow_column(const ArrowSchema& schema, const ArrowArray& array, std::size_t offset,
                         std::size_t rows) {
  using enum ArrowKind;
  const ArrowKind kind = kind_of(schema);
  const std::string_view format = schema.format;
  if (kind == unreadable) return {.values = std::vector<double>(rows, NAN), .used = false};
  if (schema.dictionary != nullptr) return read_dictionary(schema, array, offset, rows);
  if (format == "+r") return read_runs(schema, array, offset, rows);
  const ArrowValues cells(schema, array, offset, rows);
  if (kind != text && kind != truth) {
    Column column{.values = cells.numbers(), .is_date = kind == date};
    if (kind == duration) column.form.notation = Notation::duration;
    const auto loses_digits = [](double value) { return std::abs(value) >= 0x1p53; };
    if ((format != "l" && format != "L") || std::ranges::none_of(column.values, loses_digits))
      return column;
  }
  Column column{.type = ColumnType::text, .is_untyped = true};
  cells.read_texts(column);
  return column;
}

void spell_column(Column& column) {
  std::unordered_map<double, std::size_t> codes;
  std::vector<std::string> levels;
  std::string store;
  for (double& value : column.values) {
    if (std::isnan(value)) continue;
    const auto [level, is_new] = codes.try_emplace(value, codes.size());
    if (is_new) levels.emplace_back(spelled(cell_of(column, value), store));
    value = static_cast<double>(level->second);
  }
  column = {.name = std::move(column.name),
            .type = ColumnType::text,
            .values = std::move(column.values),
            .levels = std::move(levels),
            .is_untyped = true};
}

}  // namespace moot
