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

bool marks_missing(std::string_view cell) {
  // Exact spellings only: "Na", "Nan" and "None" are an element, a name and an answer.
  static constexpr std::string_view markers[] = {"",     "?",    "NA",     "N/A", "n/a",  "#N/A",
                                                 "<NA>", "NaN",  "nan",    "NAN", "-nan", "null",
                                                 "NULL", "Null", "<null>", "\\N"};
  return std::ranges::find(markers, cell) != std::end(markers);
}

}  // namespace moot
