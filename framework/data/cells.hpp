// The cells of one row, as any source gives them.
#pragma once

#include "core/base/text.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace moot {

/// Fixed-width exports pad their cells with zero bytes.
inline bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\0'; }
inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

inline constexpr std::string_view no_break_space = "\xc2\xa0";

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty()) {
    if (static_cast<signed char>(text.front()) > ' ' &&
        static_cast<signed char>(text.back()) > ' ') {
      break;
    }
    if (is_blank(text.front())) {
      text.remove_prefix(1);
    } else if (is_blank(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(no_break_space)) {
      text.remove_prefix(2);
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(2);
    } else {
      break;
    }
  }
  return text;
}

struct Cell {
  enum class Type : std::uint8_t {
    /// Text that may spell anything, as in a CSV file.
    written,
    /// Text that its source stores as such, beside other types.
    string,
    // These have a `value`. Durations and dates are in seconds.
    number,
    percentage,
    duration,
    date
  };

  Cell() = default;
  /// A cell of a text file, which has no blanks around it.
  Cell(std::string_view letters) : text(letters) {}  // NOLINT(google-explicit-constructor)
  Cell(Type kind, double number) : value(number), type(kind) {}
  /// Trims the text, and remembers by how much.
  Cell(Type kind, std::string_view whole) : text(trimmed(whole)), type(kind) {
    if (text.empty() || whole.size() - text.size() > UINT16_MAX) return;
    blanks_before = text.data() - whole.data();
    blanks_after = whole.size() - text.size() - blanks_before;
  }

  [[nodiscard]] bool has_value() const { return type >= Type::number; }
  [[nodiscard]] bool empty() const { return text.empty() && !has_value(); }
  [[nodiscard]] std::string_view untrimmed() const {
    return {text.data() - blanks_before, blanks_before + text.size() + blanks_after};
  }

  /// A cell with a value has a text only if its source has one for it, as JSON does.
  std::string_view text;
  double value = 0;
  Type type = Type::written;
  std::uint16_t blanks_before = 0;
  std::uint16_t blanks_after = 0;
};

struct Cells {
  /// Makes room for every cell of `record`, so that views of `unquoted` stay valid as it grows.
  void reset(std::string_view record) {
    all.clear();
    weight = {};
    has_unlisted = false;
    unquoted.clear();
    unquoted.reserve(record.size());
  }

  /// Their texts point into the record, or into `unquoted` for a cell that had escapes.
  std::vector<Cell> all;
  std::string unquoted;
  /// Empty unless the format gives the row a weight.
  std::string_view weight;
  /// True if the record has a value in a column that Format::widen() has yet to add.
  bool has_unlisted = false;
};

/// Removes the first run of non-blanks from `text` and returns it.
std::string_view take_word(std::string_view& text);

std::string lower_case(std::string_view text);

/// Returns the text in lower case and without spaces, points, hyphens and underscores.
std::string loosely(std::string_view text);

/// Splits a name into lower-case words. "PatientID" and "patient id" both give "patient" and "id".
std::vector<std::string> words_of_name(std::string_view name);

/// An empty cell, one of the usual markers such as "?" and "NA", or a spreadsheet's error.
bool marks_missing(std::string_view cell);
/// Lists all those cells.
std::span<const std::string_view> usual_missing_markers();

/// A word such as "-" or "unknown", which means "missing" among numbers or dates, but may well be a
/// category among others.
bool is_placeholder(std::string_view cell);
/// Lists those, as loosely() writes them.
std::span<const std::string_view> placeholder_words();

}  // namespace moot
