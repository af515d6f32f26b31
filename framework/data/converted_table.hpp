// A table in a binary format, such as a workbook, turned into lines of CSV. Its cells then get
// their meaning from the same code as those of any text file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace moot {

class ConvertedTable {
 public:
  struct DeclaredColumn {
    enum class Holds : std::uint8_t { cells, strings, categories, nothing_readable };
    std::string name;
    Holds holds = Holds::cells;
  };

  virtual ~ConvertedTable() = default;
  /// Some whole lines, which last until the next call. Empty at the end.
  virtual std::string_view read() = 0;

  /// The format, for people.
  std::string description;
  /// Empty if the header is among the lines, and has to be found there.
  std::vector<DeclaredColumn> columns;
};

/// Appends the text as a cell in quotes.
inline void append_quoted(std::string& line, std::string_view text) {
  line += '"';
  for (const char letter : text) line.append(letter == '"' ? 2 : 1, letter);
  line += '"';
}

}  // namespace moot
