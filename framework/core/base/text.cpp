#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace moot {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto folded = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (folded(letter) == folded(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string listed(const std::vector<std::string>& items, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(most, items.size()); ++i) {
    text += i > 0 ? ", " : "";
    text += items[i];
  }
  if (items.size() > most) text += fmt::format(" and {} more", items.size() - most);
  return text;
}

std::string nearest(std::string_view name, const std::vector<std::string>& candidates) {
  constexpr std::size_t compared = 100;
  const auto best = std::ranges::min_element(candidates, {}, [&](std::string_view candidate) {
    return edit_distance(name.substr(0, compared), candidate.substr(0, compared));
  });
  return best == candidates.end() ? "" : *best;
}

std::string suggestion(std::string_view name, const std::vector<std::string>& candidates) {
  return candidates.empty() ? "" : fmt::format("; did you mean '{}'?", nearest(name, candidates));
}

std::string shown(std::string_view cell) {
  std::size_t length = std::min<std::size_t>(cell.size(), 60);
  while (length < cell.size() && (cell[length] & 0xc0) == 0x80) ++length;
  std::string text(cell.substr(0, length));
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return "'" + text + (length < cell.size() ? "...'" : "'");
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }, '?');
  return shown;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

}  // namespace moot
