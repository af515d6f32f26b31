#include "live/files/wider_csv.hpp"

#include <cmath>
#include <fstream>
#include <sstream>
#include <vector>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "data/numbers.hpp"

namespace moot {
namespace {

/// Reads the next row's cells just as CsvWriter wrote them, with their quotes. None are left at the
/// end of the text.
std::vector<std::string> next_written_row(std::istream& text, char separator) {
  std::vector<std::string> cells;
  bool is_quoted = false;
  for (std::string line; std::getline(text, line); cells.back() += '\n') {
    if (cells.empty()) cells.emplace_back();
    for (const char letter : line) {
      if (letter == '"') is_quoted = !is_quoted;
      if (letter == separator && !is_quoted) {
        cells.emplace_back();
      } else {
        cells.back() += letter;
      }
    }
    if (!is_quoted) break;
  }
  return cells;
}

}  // namespace

std::uint64_t widen_csv(const std::string& path, const std::string& header, char separator,
                        std::size_t kept) {
  std::istringstream new_header(header);
  std::ifstream narrow(path, std::ios::binary);
  const std::vector<std::string> names = next_written_row(new_header, separator);
  const std::vector<std::string> old_names = next_written_row(narrow, separator);
  OutputFile wide(path);
  wide.write(header);
  for (std::vector<std::string> cells; !(cells = next_written_row(narrow, separator)).empty();) {
    cells.resize(old_names.size());
    double total = 0;
    for (std::size_t c = kept; c < cells.size(); ++c)
      total += old_names[c].starts_with("p_") || old_names[c].starts_with("\"p_")
                   ? plain_number(cells[c]).value_or(0)
                   : 0;
    const char* const further = std::abs(total - 1) < 1e-6 ? "0" : "";
    std::string row;
    std::size_t old = 0;
    for (const std::string& name : names) {
      row += old < cells.size() && name == old_names[old] ? cells[old++] : further;
      row += separator;
    }
    row.back() = '\n';
    wide.write(row);
  }
  if (old_names.empty() || narrow.bad())
    fail<Failure>("{}: cannot read it, to add the column of a new class", path);
  wide.commit();
  return wide.written();
}

}  // namespace moot
