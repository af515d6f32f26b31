// The files of a table that was written as a folder.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace moot {

struct TablePart {
  std::string path;
  /// The column and the cell that each folder above it names, as year=2021 does.
  std::vector<std::pair<std::string, std::string>> partition;
};

/// Lists them in the order of their names, with part.2 before part.10. A file is its own only part.
std::vector<TablePart> parts_of_table(const std::string& path);

}  // namespace moot
