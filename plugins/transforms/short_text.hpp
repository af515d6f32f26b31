// What the transforms of short text share. They read categories as well as free text, and a
// category that training lacked still has its words and its number.
#pragma once

#include <string_view>
#include <unordered_map>

#include "transforms/categories.hpp"

namespace moot {

inline bool is_ascii_digit(char letter) { return letter >= '0' && letter <= '9'; }
/// Every character beyond ASCII counts as a letter.
inline bool is_word_letter(char letter) {
  return ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || (letter & 0x80) != 0;
}

/// The level of a known category, so that any spelling of it gives the same; else the cell's own
/// text. Empty for a missing cell.
inline std::string_view text_of(const InputColumn& column, const Input& rows, std::size_t row,
                                std::size_t place) {
  const double code = rows(row, place);
  if (code >= 0) return column.levels[static_cast<std::size_t>(code)];
  const char* text =
      column.type == InputType::text || code == unseen_code ? rows.text(row, place) : nullptr;
  return text != nullptr ? text : "";
}

/// Each distinct text of a column, with its number of cells.
inline std::vector<std::pair<std::string_view, std::size_t>> distinct_texts(
    const InputColumn& column, const Input& rows, std::size_t place) {
  std::vector<std::pair<std::string_view, std::size_t>> texts;
  std::vector<std::size_t> counts(column.levels.size());
  std::unordered_map<std::string_view, std::size_t> others;
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    if (rows(r, place) >= 0) {
      ++counts[static_cast<std::size_t>(rows(r, place))];
    } else if (const std::string_view text = text_of(column, rows, r, place); !text.empty()) {
      ++others[text];
    }
  }
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) texts.emplace_back(column.levels[i], counts[i]);
  }
  texts.insert(texts.end(), others.begin(), others.end());
  return texts;
}

}  // namespace moot
