#include "data/text/csv_writer.hpp"

#include <charconv>
#include <cmath>
#include <utility>

#include "data/cells.hpp"
#include "data/numbers.hpp"

namespace moot {
namespace {

bool could_run_as_formula(std::string_view cell) {
  // Spreadsheets look past leading blanks.
  const std::size_t first = cell.find_first_not_of(" \t\r\n");
  if (first == cell.npos || cell == "+" || cell == "-") return false;
  return std::string_view("=+-@").find(cell[first]) != cell.npos && !plain_number(cell);
}

}  // namespace

CsvWriter& CsvWriter::text(std::string_view cell) {
  if (!std::exchange(first_, false)) out_ += separator_;
  // Semicolons and tabs are quoted too: a spreadsheet set to split at them would start a new cell.
  const bool quoted = cell.find_first_of(",;\t\"\r\n") != cell.npos || trimmed(cell) != cell;
  if (quoted) out_ += '"';
  if (!verbatim_ && could_run_as_formula(cell)) out_ += '\'';
  for (const char letter : cell) {
    if (letter == '"') out_ += '"';
    out_ += letter;
  }
  if (quoted) out_ += '"';
  return *this;
}

CsvWriter& CsvWriter::number(double cell) {
  if (!std::exchange(first_, false)) out_ += separator_;
  char text[32];
  if (!std::isnan(cell)) out_.append(text, std::to_chars(text, std::end(text), cell).ptr);
  return *this;
}

void CsvWriter::end_row() {
  out_ += '\n';
  first_ = true;
}

}  // namespace moot
