// Numbers as people and programs write them. Every reading is the nearest double.
#pragma once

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

/// Reads a trimmed cell. Takes grouped thousands, a currency sign, a percentage (as its fraction)
/// and the negatives of typographers and accountants. "nan" is a word.
Reading read_number(std::string_view cell, Decimal decimal, double& value);

/// Whether the cell is a number under either decimal mark.
bool looks_like_number(std::string_view cell);

/// A finite number with no more than a sign, digits, a point and an exponent.
std::optional<double> plain_number(std::string_view cell);

/// The values of those cells that are plain numbers.
std::vector<double> plain_numbers(std::span<const std::string> cells);

/// Digits alone, with a leading zero: 007.
bool is_padded_code(std::string_view cell);
/// Digits alone, and more of them than a double is sure to hold.
bool is_long_code(std::string_view cell);

}  // namespace moot
