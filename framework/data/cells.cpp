#include "data/cells.hpp"

#include <algorithm>

namespace moot {

std::string_view take_word(std::string_view& text) {
  const auto first = std::ranges::find_if_not(text, is_blank);
  const auto last = std::find_if(first, text.end(), is_blank);
  text = {last, text.end()};
  return {first, last};
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string loosely(std::string_view text) {
  std::string loose = lower_case(text);
  std::erase_if(loose, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
  return loose;
}

std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words(1);
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool starts_word = i > 0 && name[i] >= 'A' && name[i] <= 'Z' && name[i - 1] >= 'a';
    if (!is_letter(name[i]) || starts_word) words.emplace_back();
    if (is_letter(name[i])) words.back() += lower_case(name.substr(i, 1));
  }
  std::erase(words, "");
  return words;
}

std::span<const std::string_view> usual_missing_markers() {
  // Exact spellings only: "Na", "Nan" and "None" are an element, a name and an answer.
  static constexpr std::string_view markers[] = {
      "",        "?",      "NA",     "N/A",   "n/a",   "<NA>",    "NaN",     "nan",
      "NAN",     "-nan",   "null",   "NULL",  "Null",  "<null>",  "\\N",     "#N/A",
      "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!"};
  return markers;
}

bool marks_missing(std::string_view cell) {
  constexpr std::size_t longest = 7;
  return cell.size() <= longest && std::ranges::count(usual_missing_markers(), cell) > 0;
}

std::span<const std::string_view> placeholder_words() {
  static constexpr std::string_view words[] = {
      "",         "–",    "—",   "*",   "…",       "missing",      "n/a",
      "na",       "nan",  "nat", "nd",  "nodata",  "none",         "notapplicable",
      "notknown", "null", "tbd", "unk", "unknown", "notavailable", "undefined"};
  return words;
}

bool is_placeholder(std::string_view cell) {
  constexpr std::size_t longest = 16;
  // Points and hyphens do not count, so "--" is the empty word and "N.A." is "na".
  return cell.size() <= longest && std::ranges::none_of(cell, is_digit) &&
         std::ranges::count(placeholder_words(), loosely(cell)) > 0;
}

}  // namespace moot
