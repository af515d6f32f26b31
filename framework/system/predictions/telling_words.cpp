#include "system/predictions/telling_words.hpp"

#include <map>

#include "data/cells.hpp"
#include "data/spellings.hpp"
#include "data/words.hpp"
#include "system/model/model_parts.hpp"
#include "system/predictions/row_copy.hpp"

namespace moot {
namespace {

/// Where one word stands in a text, in order.
using Occurrences = std::vector<std::string_view>;

/// A long text is judged by its first words, since each costs a prediction of the whole text.
std::vector<Occurrences> distinct_words(std::string_view text, bool is_sparse) {
  constexpr std::size_t most_words = 300;
  std::vector<std::string_view> words;
  if (!is_sparse) words = words_of(text);
  while (is_sparse && !text.empty()) words.push_back(take_word(text));
  std::map<std::string, std::size_t> places;
  std::vector<Occurrences> distinct;
  for (const std::string_view word : words) {
    const std::size_t place = places.try_emplace(loose_key(word), places.size()).first->second;
    if (place == distinct.size() && place < most_words) distinct.emplace_back();
    if (place < distinct.size()) distinct[place].push_back(word);
  }
  return distinct;
}

std::string text_without(std::string_view text, const Occurrences& word) {
  std::string rest;
  const char* from = text.data();
  for (const std::string_view place : word) {
    rest.append(from, place.data());
    from = place.data() + place.size();
  }
  return rest.append(from, text.data() + text.size());
}

}  // namespace

bool has_words(const Model& model, std::size_t input) {
  const TypedColumns& columns = team_of(model).encoder.columns;
  const ColumnInfo& column = columns.all()[input];
  return input < columns.feature_columns() && column.holds_text() && !column.levels;
}

bool has_words_as_reasons(const Model& model) {
  return std::ranges::any_of(first_rows(model.schema().inputs.size()),
                             [&](std::size_t input) { return has_words(model, input); });
}

std::string telling_words(const Model& model, const Rows& row, const Reason& reason,
                          std::size_t answer, double probability, std::size_t count) {
  RowCopy changed(model.schema());
  const char* text = changed.cell_of(row, 0, reason.input).text;
  if (text == nullptr || !has_words(model, reason.input)) return "";
  const bool is_sparse = team_of(model).encoder.columns.all()[reason.input].is_sparse();
  const std::vector<Occurrences> words = distinct_words(text, is_sparse);
  std::vector<std::string> shorter;
  shorter.reserve(words.size());
  for (const Occurrences& word : words) {
    changed.add(row, 0, reason.input,
                {std::nan(""), shorter.emplace_back(text_without(text, word)).c_str()});
  }
  const std::vector<double> without = model.predict(changed.rows());
  const auto effect_of = [&](std::size_t i) {
    const double fall = probability - without[i * model.classes().size() + answer];
    return reason.effect < 0 ? -fall : fall;
  };
  RowNumbers order = first_rows(words.size());
  std::erase_if(order, [&](std::size_t i) { return effect_of(i) <= 0; });
  std::ranges::stable_sort(order, std::greater(), effect_of);
  std::string telling;
  for (const std::size_t i : std::span(order).first(std::min(count, order.size()))) {
    if (!telling.empty()) telling += ' ';
    telling += words[i][0].substr(0, words[i][0].find(':'));
  }
  return telling;
}

}  // namespace moot
