// A table in aligned columns, for a terminal.
#pragma once

#include "moot/host/text.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace moot {

class TextTable {
 public:
  /// `alignment` has 'l' or 'r' for each column.
  TextTable(std::vector<std::string> header, std::string alignment);
  /// May have fewer cells than there are columns.
  void add(std::vector<std::string> row);
  [[nodiscard]] std::string text() const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace moot
