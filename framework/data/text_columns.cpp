#include "data/text_columns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/base/fail.hpp"
#include "data/cells.hpp"
#include "data/numbers.hpp"
#include "data/rows.hpp"
#include "data/spellings.hpp"
#include "data/words.hpp"

namespace moot {
namespace {

/// Like "5.1 cm", "about 3 km" or ">20", and unlike "Patient 17" or "flat 3, High Street". More
/// digits after the unit make it a date or a code.
bool is_measurement(std::string_view cell) {
  const std::size_t start = std::min(cell.find_first_of("0123456789+-"), cell.size());
  if (start > 0 && std::string_view("<>=~ ").find(cell[start - 1]) == cell.npos) return false;
  const std::size_t end = std::min(cell.find_first_not_of("0123456789+-., ", start), cell.size());
  const std::string_view unit = cell.substr(end);
  const bool is_numbered_name = unit.empty() && std::ranges::any_of(cell, is_letter);
  const std::string_view number = trimmed(cell.substr(start, end - start));
  return looks_like_number(number) && !number.ends_with(',') && !is_numbered_name &&
         !unit.starts_with('@') &&
         std::ranges::count_if(unit, is_digit) <= (unit.ends_with('2') || unit.ends_with('3'));
}

/// A name or a label has fewer words than this.
constexpr std::size_t words_of_a_sentence = 5;

/// None unless the cell is a phrase: it has a blank, or many words in a script without blanks.
std::vector<std::string_view> words_of_phrase(std::string_view cell) {
  std::vector<std::string_view> words;
  if (cell.find(' ') != cell.npos) {
    for (std::string_view word; !(word = take_word(cell)).empty();) words.push_back(word);
    return words;
  }
  words = words_of(cell);
  // The words of such a script touch, and lie beyond ASCII. Those of a code or an address do not.
  std::size_t touching = 1;
  for (std::size_t i = 1; i < words.size(); ++i)
    touching += words[i - 1].end() == words[i].begin() && (words[i][0] & 0x80) != 0;
  if (touching < words_of_a_sentence) words.clear();
  return words;
}

}  // namespace

void order_levels(Column& column, bool merge) {
  // Plugins take texts as C strings, which a zero byte would cut short.
  for (std::string& level : column.levels) std::ranges::replace(level, '\0', ' ');
  std::vector<std::size_t> usual(column.levels.size());
  std::iota(usual.begin(), usual.end(), 0);
  if (merge) usual = usual_spellings(column.levels);
  RowNumbers order = first_rows(usual.size());
  std::erase_if(order, [&](std::size_t i) { return usual[i] != i; });
  std::ranges::sort(order, {}, [&](std::size_t i) -> std::string& { return column.levels[i]; });
  std::vector<std::string> sorted;
  std::vector<double> rank(usual.size());
  for (const std::size_t i : order) {
    if (sorted.empty() || sorted.back() != column.levels[i])
      sorted.push_back(std::move(column.levels[i]));
    rank[i] = static_cast<double>(sorted.size() - 1);
  }
  column.levels = std::move(sorted);
  for (double& value : column.values) {
    if (!std::isnan(value)) value = rank[usual[static_cast<std::size_t>(value)]];
  }
}

void warn_of_respellings(const std::string& source, const std::string& column,
                         const std::vector<std::string>& texts, const char* what) {
  std::unordered_map<std::string, std::string_view> first_spelling;
  for (const std::string& text : texts) {
    // Short codes such as "a" and "A", or "B" and "B-", differ on purpose, and so do 1.2 and 12.
    const std::string key = loose_key(text);
    const std::string loose = std::ranges::any_of(key, is_digit) ? key : loosely(key);
    if (loose.size() < 2 || plain_number(text)) continue;
    const auto [entry, fresh] = first_spelling.try_emplace(loose, text);
    if (fresh) continue;
    return warn(fmt::format("{}: column {} has both {} and {}, which stay different {}", source,
                            shown(column), shown(entry->second), shown(text), what));
  }
}

bool is_prose(const Column& column) {
  constexpr std::size_t many_texts = 100;
  const std::size_t texts = column.levels.size();
  if (texts <= many_texts || 4 * texts < column.values.size() - column.missing) return false;
  const auto is_sentence = [](const std::string& level) {
    return words_of_phrase(level).size() >= words_of_a_sentence;
  };
  return 2 * std::ranges::count_if(column.levels, is_sentence) > std::ssize(column.levels);
}

bool is_free_text(const Column& column) {
  const auto is_most = [&](std::size_t count) { return 2 * count > column.levels.size(); };
  const auto has_unit = [](const std::string& level) {
    return is_measurement(level) && !plain_number(level);
  };
  if (is_most(std::ranges::count_if(column.levels, has_unit))) return true;
  constexpr std::size_t least_recurrences = 5;
  std::unordered_map<std::string_view, std::size_t> cells_with_word;
  std::size_t phrases = 0;
  for (const std::string& level : column.levels) {
    const std::vector<std::string_view> words = words_of_phrase(level);
    phrases += words.empty() ? 0 : 1;
    for (const std::string_view word : words) {
      if (std::ranges::none_of(word, is_digit)) ++cells_with_word[word];
    }
  }
  // A word that every cell has, as in "Patient 17", says nothing.
  return is_most(phrases) && std::ranges::any_of(cells_with_word, [&](const auto& word) {
           return word.second >= least_recurrences && word.second != column.levels.size();
         });
}

}  // namespace moot
