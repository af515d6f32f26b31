// A column's type is a short format text: "l" is int64, "u" a string, "tsu:" microseconds.
#include "data/arrow/batches.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/dates.hpp"
#include "data/numbers.hpp"

namespace moot {

ArrowKind kind_of(const ArrowSchema& column) {
  using enum ArrowKind;
  const std::string_view format = column.format;
  const auto is_one_of = [&](std::string_view letters) {
    return format.size() == 1 && letters.find(format[0]) != format.npos;
  };
  if (column.dictionary != nullptr)
    return kind_of(*column.dictionary) == unreadable ? unreadable : category;
  if (is_one_of("cCsSiIlL")) return integer;
  if (format == "b") return truth;
  if (is_one_of("uUzZ") || format == "vu" || format == "vz") return text;
  const bool is_decimal128 = format.starts_with("d:") &&
                             (std::ranges::count(format, ',') == 1 || format.ends_with(",128"));
  if (is_one_of("nfg") || is_decimal128 || format.starts_with("tD")) return real;
  const bool is_date =
      format.starts_with("td") || format.starts_with("tt") || format.starts_with("ts");
  return is_date ? date : unreadable;
}

ArrowCells::ArrowCells(const ArrowSchema& schema, const ArrowArray& array, std::size_t offset)
    : schema_(schema),
      array_(array),
      format_(schema.format),
      kind_(kind_of(schema)),
      offset_(offset + array.offset) {}

/// Buffers need not be aligned.
template <class Value>
Value ArrowCells::stored(std::size_t at, std::size_t buffer) const {
  Value value;
  std::memcpy(&value, static_cast<const char*>(array_.buffers[buffer]) + at * sizeof value,
              sizeof value);
  return value;
}

bool ArrowCells::bit(std::size_t at, std::size_t buffer) const {
  return (stored<std::uint8_t>(at / 8, buffer) >> at % 8 & 1) != 0;
}

bool ArrowCells::is_missing(std::size_t at) const {
  return format_[0] == 'n' || (array_.buffers[0] != nullptr && !bit(at, 0));
}

std::int64_t ArrowCells::integer(std::size_t at) const {
  switch (format_[0]) {
    case 'c':
      return stored<std::int8_t>(at);
    case 'C':
      return stored<std::uint8_t>(at);
    case 's':
      return stored<std::int16_t>(at);
    case 'S':
      return stored<std::uint16_t>(at);
    case 'i':
      return stored<std::int32_t>(at);
    case 'I':
      return stored<std::uint32_t>(at);
    default:
      return stored<std::int64_t>(at);
  }
}

/// To the microsecond, as a date in a file is read.
double ArrowCells::seconds(std::size_t at) const {
  const bool is_short = format_ == "tdD" || format_ == "tts" || format_ == "ttm";
  const std::int64_t count = is_short ? stored<std::int32_t>(at) : stored<std::int64_t>(at);
  switch (format_[2]) {
    case 'D':
      return 86400.0 * count;
    case 's':
      return static_cast<double>(count);
    case 'm':
      return count / 1e3;
    case 'u':
      return count / 1e6;
    default:
      const std::int64_t microseconds = count / 1000 - (count % 1000 < 0 ? 1 : 0);
      return microseconds / 1e6;
  }
}

/// Through its digits, which gives the nearest double.
double ArrowCells::decimal(std::size_t at) const {
  const int scale = std::stoi(split(format_, ',')[1]);
  return plain_number(fmt::format("{}e{}", stored<__int128_t>(at), -scale)).value_or(NAN);
}

double ArrowCells::number(std::size_t row) const {
  const std::size_t at = offset_ + row;
  if (is_missing(at)) return NAN;
  switch (format_[0]) {
    case 'g':
      return stored<double>(at);
    case 'f':
      return stored<float>(at);
    case 'L':
      return static_cast<double>(stored<std::uint64_t>(at));
    case 't':
      return seconds(at);
    case 'd':
      return decimal(at);
    default:
      return static_cast<double>(integer(at));
  }
}

std::string_view ArrowCells::bytes(std::size_t at) const {
  const auto start_of = [&](std::size_t buffer) {
    return static_cast<const char*>(array_.buffers[buffer]);
  };
  if (format_[0] == 'v') {
    // Four 32-bit words: the length, and then a short text itself, or where a longer one is.
    constexpr std::size_t longest_inline = 12;
    const auto word = [&](std::size_t i) -> std::size_t {
      return stored<std::uint32_t>(4 * at + i);
    };
    if (word(0) <= longest_inline) return {start_of(1) + 16 * at + 4, word(0)};
    return {start_of(2 + word(2)) + word(3), word(0)};
  }
  const auto offset = [&](std::size_t i) -> std::size_t {
    return format_ == "U" || format_ == "Z" ? stored<std::int64_t>(i) : stored<std::int32_t>(i);
  };
  return {start_of(2) + offset(at), offset(at + 1) - offset(at)};
}

std::string_view ArrowCells::text(std::size_t row, std::string& store) const {
  const std::size_t at = offset_ + row;
  if (is_missing(at)) return {};
  switch (kind_) {
    case ArrowKind::text:
      return bytes(at);
    case ArrowKind::truth:
      return bit(at, 1) ? "True" : "False";
    case ArrowKind::category:
      if (integer(at) < 0 || integer(at) >= array_.dictionary->length)
        fail("column {} has a code that its dictionary lacks",
             shown(schema_.name ? schema_.name : ""));
      return ArrowCells(*schema_.dictionary, *array_.dictionary, 0).text(integer(at), store);
    case ArrowKind::integer:
      return store = format_ == "L" ? std::to_string(stored<std::uint64_t>(at))
                                    : std::to_string(integer(at));
    case ArrowKind::date:
      return store = spell_date(number(row));
    default:
      return store = std::isnan(number(row)) ? "" : fmt::format("{}", number(row));
  }
}

ArrowBatches::ArrowBatches(ArrowArrayStream& stream, std::string source)
    : stream_(stream), source_(std::move(source)) {
  if (stream_.release == nullptr)
    fail<WrongCall>("{}: the Arrow stream is already released", source_);
  check(stream_.get_schema(&stream_, &schema_));
  if (std::string_view(schema_.format) != "+s") fail("{}: is one column, not a table", source_);
}

void ArrowBatches::check(int status) {
  if (status == 0) return;
  const char* cause = stream_.get_last_error(&stream_);
  fail("{}: {}", source_, printable(cause != nullptr ? cause : std::strerror(status)));
}

std::optional<ArrowBatches::Batch> ArrowBatches::next() {
  check_interrupt();
  Batch batch;
  check(stream_.get_next(&stream_, &batch));
  if (batch.release == nullptr) return std::nullopt;
  return batch;
}

}  // namespace moot
