#include "data/cell_counts.hpp"

#include <algorithm>

namespace moot {
namespace {
/// More distinct numbers than this are measurements rather than codes.
constexpr std::size_t most_codes = 10;
}  // namespace

void CellCounts::add(std::string_view cell, Decimal decimal, std::size_t times) {
  double value = 0;
  // A number with the wrong decimal mark counts as one, so that it is reported and not a category.
  const bool number = read_number(cell, decimal, value) != Reading::word || looks_like_number(cell);
  Tally& tally = number ? numbers_ : words_;
  tally.cells += times;
  has_padded_codes_ = has_padded_codes_ || is_padded_code(cell);
  has_long_codes_ = has_long_codes_ || is_long_code(cell);
  if (tally.distinct.size() > most_codes) return;
  const std::size_t hash = std::hash<std::string_view>()(cell);
  if (std::ranges::find(tally.distinct, hash) == tally.distinct.end()) {
    tally.distinct.push_back(hash);
  }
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
