// Numbers as people and programs write them. Every reading is the nearest double.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace moot {

/// What is known of a column's decimal mark. The other mark can only group thousands.
enum class Decimal : std::uint8_t {
  point,
  comma,
  /// "1.234" is a fraction, "1,5" too, and "1,234" is ambiguous.
  likely_point,
  /// Both "1.234" and "1,234" are ambiguous.
  unknown
};

enum class Reading : std::uint8_t { number, word, ambiguous, infinite };

/// Reads a trimmed cell. Takes grouped thousands, a currency, a percentage (as its fraction)
/// and the negatives of typographers and accountants. "nan" is a word.
Reading read_number(std::string_view cell, Decimal decimal, double& value);

/// Whether the cell is a number under either decimal mark.
bool looks_like_number(std::string_view cell);

/// A finite number with no more than a sign, digits, a point and an exponent.
std::optional<double> plain_number(std::string_view cell);

/// The same for a number that may be infinite.
bool read_plain_number(std::string_view cell, double& value);

/// The values of those cells that are plain numbers.
std::vector<double> plain_numbers(std::span<const std::string> cells);

/// Reads two numbers in one cell, as in "(48.2, 16.4)", "48.2 16.4" and "POINT (16.4 48.2)".
std::optional<std::array<double, 2>> read_pair(std::string_view cell);

/// The shortest text that reads back exactly. A whole number has no point, so 3.0 is the code "3".
std::string spell_number(double value);

/// Digits alone, with a leading zero: 007.
bool is_padded_code(std::string_view cell);
/// Digits alone, and more of them than a double is sure to hold.
bool is_long_code(std::string_view cell);

}  // namespace moot
