#include "data/text/layout/decimal_marks.hpp"

#include <algorithm>

namespace moot {
namespace {

struct MarkCounts {
  std::size_t points = 0;
  std::size_t commas = 0;
  std::size_t ambiguous = 0;
  std::size_t words = 0;

  void add(std::string_view cell, char separator) {
    if (cell.find_first_of(".,") == cell.npos) return;
    double value = 0;
    const bool point = read_number(cell, Decimal::point, value) != Reading::word;
    // Without semicolons, "192.168.100.200" is more likely an address than billions.
    const bool comma = read_number(cell, Decimal::comma, value) != Reading::word;
    const bool telling = separator == ';' || cell.find(',') != cell.npos;
    ++(point && comma ? ambiguous : point ? points : comma && telling ? commas : words);
  }
};

}  // namespace

std::vector<Decimal> decimal_marks(SampleRows rows, std::size_t width, char separator) {
  std::vector<MarkCounts> columns(width);
  for (const SampleRow& row : rows) {
    for (std::size_t i = 0; i < std::min(width, row.extent); ++i) {
      columns[i].add(row.cells[i], separator);
    }
  }
  MarkCounts file;
  for (const MarkCounts& column : columns) {
    if (column.words > column.points + column.commas) continue;
    file.points += column.points;
    file.commas += column.commas;
  }
  // Semicolons come from places that write decimal commas, and commas from those that don't.
  Decimal usual = separator == ','   ? Decimal::point
                  : separator == ';' ? Decimal::unknown
                                     : Decimal::likely_point;
  if (file.points + file.commas > 0) {
    constexpr std::size_t outnumbered = 10;
    usual = file.points > outnumbered * file.commas   ? Decimal::point
            : file.commas > outnumbered * file.points ? Decimal::comma
                                                      : Decimal::unknown;
  }
  std::vector<Decimal> marks(width, usual);
  for (std::size_t i = 0; i < width; ++i) {
    const MarkCounts& column = columns[i];
    const bool open = usual == Decimal::unknown;
    // One stray cell must not turn a column of "1.234" into thousands.
    if (column.points > column.commas + (open ? 0 : column.ambiguous)) marks[i] = Decimal::point;
    if (column.commas > column.points + (open ? 0 : column.ambiguous)) marks[i] = Decimal::comma;
  }
  return marks;
}

}  // namespace moot
