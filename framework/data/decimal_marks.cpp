#include "data/decimal_marks.hpp"

#include <algorithm>

namespace moot {

void DecimalVote::add(std::string_view cell, Decimal usual) {
  if (cell.find_first_of(".,") == cell.npos) return;
  double value = 0;
  const bool has_comma = cell.find(',') != cell.npos;
  const bool point = read_number(cell, Decimal::point, value) != Reading::word;
  const bool comma = read_number(cell, Decimal::comma, value) != Reading::word;
  // Where points are usual, "192.168.100.200" is more likely an address than billions.
  const bool is_telling =
      usual == Decimal::unknown || has_comma || std::ranges::count(cell, '.') == 2;
  ++(point && comma ? ambiguous : point ? points : comma && is_telling ? commas : words);
  grouped_by_points += !point && comma && is_telling && !has_comma ? 1 : 0;
}

std::vector<Decimal> decimal_marks(std::span<const DecimalVote> columns, Decimal usual) {
  DecimalVote table;
  for (const DecimalVote& column : columns) {
    if (column.words > column.points + column.commas) continue;
    table.points += column.points;
    table.commas += column.commas;
  }
  if (table.points + table.commas > 0) {
    constexpr std::size_t outnumbered = 10;
    usual = table.points > outnumbered * table.commas   ? Decimal::point
            : table.commas > outnumbered * table.points ? Decimal::comma
                                                        : Decimal::unknown;
  }
  std::vector<Decimal> marks;
  for (const DecimalVote& column : columns) {
    // A stray "1,5" must not turn a column of "1.234" into thousands. Two like "1.234.567" may.
    const bool is_open = usual == Decimal::unknown || column.grouped_by_points > 1;
    const std::size_t doubt = is_open ? 0 : column.ambiguous;
    marks.push_back(column.points > column.commas + doubt   ? Decimal::point
                    : column.commas > column.points + doubt ? Decimal::comma
                                                            : usual);
  }
  return marks;
}

}  // namespace moot
