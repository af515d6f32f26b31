#include "data/text/delimited.hpp"

#include <algorithm>

#include "data/limits.hpp"

namespace moot {
namespace {

bool separates(char letter, char separator) {
  return separator == blank_runs ? is_blank(letter) : letter == separator;
}

/// Blanks that belong to no cell and end none.
bool pads(char letter, char separator) { return is_blank(letter) && !separates(letter, separator); }

/// A quote has a meaning only at the start of a cell: 5" is five inches.
bool opens_cell(std::string_view text, std::size_t quote, char separator) {
  while (quote > 0 && pads(text[quote - 1], separator)) --quote;
  return quote == 0 || separates(text[quote - 1], separator);
}

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  std::size_t at = text.find('"', opening + 1);
  while (at != text.npos && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at;
}

std::size_t past_padding(std::string_view text, std::size_t at, char separator) {
  while (at < text.size() && pads(text[at], separator)) ++at;
  return at;
}

std::string_view undoubled(std::string_view inside, std::string& store) {
  if (inside.find('"') == inside.npos) return inside;
  const std::size_t from = store.size();
  for (std::size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) store += inside[i];
  return std::string_view(store).substr(from);
}

}  // namespace

std::size_t record_end(std::string_view text, char separator, bool complete) {
  const std::size_t first_end = text.find('\n');
  // A comment may hold any quotes.
  if (separator == plain_lines || text.starts_with("# ")) return first_end;
  std::size_t end = first_end;
  for (std::size_t at = 0; end != text.npos;) {
    at = text.substr(0, end).find('"', at);
    if (at == text.npos) return end;
    if (!opens_cell(text, at, separator)) {
      ++at;
      continue;
    }
    at = closing_quote(text, at);
    if (at != text.npos) at = past_padding(text, at + 1, separator);
    if (at >= text.size()) break;
    if (text[at] != '\n' && !separates(text[at], separator)) return first_end;
    if (at > end) end = text.find('\n', at);
  }
  return complete ? first_end : text.npos;
}

bool split_cells(std::string_view record, char separator, Cells& cells) {
  cells.reset(record);
  for (std::size_t at = 0; cells.all.size() <= limits::columns; ++at) {
    if (separator == blank_runs) {
      while (at < record.size() && is_blank(record[at])) ++at;
      if (at == record.size()) break;
    }
    const std::size_t first = past_padding(record, at, separator);
    if (first < record.size() && record[first] == '"') {
      const std::size_t last = closing_quote(record, first);
      if (last == record.npos) return false;
      at = past_padding(record, last + 1, separator);
      if (at < record.size() && !separates(record[at], separator)) return false;
      cells.all.emplace_back(Cell::Type::written,
                             undoubled(record.substr(first + 1, last - first - 1), cells.unquoted));
    } else {
      at = separator == blank_runs
               ? std::find_if(record.begin() + first, record.end(), is_blank) - record.begin()
               : std::min(record.find(separator, first), record.size());
      cells.all.emplace_back(trimmed({record.data() + first, at - first}));
    }
    if (at == record.size()) break;
  }
  return true;
}

}  // namespace moot
