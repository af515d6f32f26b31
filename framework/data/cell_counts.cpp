#include "data/cell_counts.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"

namespace moot {
namespace {
/// More distinct numbers than this are measurements rather than codes.
constexpr std::size_t most_codes = 10;
}  // namespace

void CellCounts::Tally::add(std::size_t hash) {
  if (distinct.size() <= most_codes && std::ranges::find(distinct, hash) == distinct.end())
    distinct.push_back(hash);
}

void CellCounts::add(const Cell& cell, Decimal decimal, std::size_t times) {
  double value = cell.value;
  // A number with the wrong decimal mark counts as one, so that it is reported and not a category.
  const bool is_number =
      cell.has_value()
          ? cell.type != Cell::Type::date
          : read_number(cell.text, decimal, value) != Reading::word || looks_like_number(cell.text);
  Tally& tally = is_number ? numbers_ : words_;
  tally.cells += times;
  dates_ += cell.type == Cell::Type::date ? times : 0;
  durations_ += cell.type == Cell::Type::duration ? times : 0;
  percentages_ += is_number && is_percentage(cell) ? times : 0;
  has_figures_ =
      has_figures_ || (is_number && (cell.has_value() || std::ranges::any_of(cell.text, is_digit)));
  has_padded_codes_ = has_padded_codes_ || is_padded_code(cell.text);
  has_long_codes_ = has_long_codes_ || is_long_code(cell.text);
  if (is_number) add_unit(cell, value);
  if (!is_number && decimal != Decimal::comma) {
    for (const char* sign : {"<", ">", "≤", "≥"}) has_capped_values_ |= cell.text.starts_with(sign);
    has_capped_values_ |= cell.text.ends_with('+');
  }
  if (tally.distinct.size() > most_codes ||
      (!is_number && !cell.has_value() && is_placeholder(cell.text)))
    return;
  tally.add(cell.has_value() ? std::hash<double>()(value)
                             : std::hash<std::string_view>()(cell.text));
}

void CellCounts::add_unit(const Cell& cell, double value) {
  constexpr std::size_t enough_units = 5;
  constexpr std::string_view around_digits = "0123456789+-.,() ";
  const std::string_view text = cell.text;
  if (is_percentage(cell)) {
    units_.emplace("%");
  } else if (text.empty() ||
             (is_digit(text.back()) && text.front() >= '+' && text.front() <= '9')) {
    has_bare_numbers_ = has_bare_numbers_ || value != 0;
  } else if (std::isfinite(value) && units_.size() < enough_units) {
    std::string unit(text.substr(0, text.find_first_of("0123456789")));
    if (unit.size() < text.size()) unit += text.substr(text.find_last_of("0123456789") + 1);
    for (const std::string_view mark :
         {no_break_space, std::string_view("−"), std::string_view("–")}) {
      if (const std::size_t at = unit.find(mark); at != unit.npos) unit.erase(at, mark.size());
    }
    std::erase_if(unit, [&](char letter) { return around_digits.find(letter) != unit.npos; });
    if (!unit.empty()) units_.insert(unit);
  }
}

void CellCounts::warn_of_mixed_units(const std::string& source, const std::string& column) const {
  if (units_.size() < 2 && !(units_.contains("%") && has_bare_numbers_)) return;
  std::vector<std::string> units(units_.size());
  std::ranges::transform(units_, units.begin(), shown);
  warn(fmt::format("{}: column {} has numbers with {}{}, which are read as one scale", source,
                   shown(column), listed(units), units.size() < 2 ? " and without" : ""));
}

Notation CellCounts::notation() const {
  return 2 * percentages_ > numbers() ? Notation::percentage
         : 2 * durations_ > numbers() ? Notation::duration
                                      : Notation::plain;
}

bool CellCounts::holds_measurements() const { return numbers_.distinct.size() > most_codes; }

bool CellCounts::holds_numbers() const {
  if (numbers() == 0) return false;
  const bool few_words = words() * 9 <= numbers() || (words() <= 2 && words() < numbers());
  // However often "unknown" stands among measurements, they are not categories. Codes such as
  // 2, 3, 4 and "5more" are.
  const bool placeholders = words_.distinct.size() <= 3 && holds_measurements();
  return few_words || placeholders;
}

}  // namespace moot
