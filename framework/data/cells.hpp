// The cells of one row, and the blanks around them.
#pragma once

#include "core/base/text.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace moot {

struct Cells {
  /// Makes room for every cell of `record`, so that views of `unquoted` stay valid as it grows.
  void reset(std::string_view record) {
    views.clear();
    weight = {};
    has_unlisted = false;
    unquoted.clear();
    unquoted.reserve(record.size());
  }

  /// Into the record, or into `unquoted` for a cell that had escapes.
  std::vector<std::string_view> views;
  std::string unquoted;
  /// Empty unless the format gives the row a weight.
  std::string_view weight;
  /// True if the record has a value in a column that Format::widen() has yet to add.
  bool has_unlisted = false;
};

inline bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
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

/// Removes the first run of non-blanks from `text` and returns it.
std::string_view take_word(std::string_view& text);

std::string lower_case(std::string_view text);

/// Returns the text in lower case and without spaces, points, hyphens and underscores.
std::string loosely(std::string_view text);

/// An empty cell, or one of the usual markers such as "?" and "NA".
bool marks_missing(std::string_view cell);

}  // namespace moot
