#include "data/parquet/parts.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <filesystem>

#include "core/base/fail.hpp"

namespace moot {
namespace {

/// Hive writes awkward letters as %2F, and a missing cell by a name of its own.
std::string partition_cell(std::string_view name) {
  std::string cell;
  for (std::size_t i = 0; i < name.size() && name != "__HIVE_DEFAULT_PARTITION__"; ++i) {
    unsigned char code = 0;
    const char* digits = name.data() + i + 1;
    const bool is_escape = name[i] == '%' && i + 2 < name.size() &&
                           std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    cell += is_escape ? static_cast<char>(code) : name[i];
    i += is_escape ? 2 : 0;
  }
  return cell;
}

void add_parts(const TablePart& folder, std::vector<TablePart>& parts) {
  constexpr std::size_t deepest = 32;
  std::error_code failure;
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path, failure))
    names.push_back(entry.path().filename());
  if (failure) fail("cannot read {}: {}", folder.path, failure.message());
  std::ranges::sort(names, [](auto& a, auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  for (const std::string& name : names) {
    if (name == "_delta_log" || name == ".hoodie") {
      fail(
          "{}: has the log {}, so some of its parts may hold deleted rows; export the table as "
          "plain Parquet",
          folder.path, name);
    }
    // These are the writers' own notes, such as _SUCCESS and checksums.
    const std::size_t equals = name.find('=');
    if (name.starts_with('.') || (name.starts_with('_') && equals == name.npos)) continue;
    TablePart part{std::filesystem::path(folder.path) / name, folder.partition};
    if (!std::filesystem::is_directory(part.path, failure)) {
      parts.push_back(std::move(part));
      continue;
    }
    if (equals == name.npos || part.partition.size() == deepest)
      fail("{}: is a folder among a table's parts, but not named like year=2021", part.path);
    part.partition.emplace_back(partition_cell(name.substr(0, equals)),
                                partition_cell(name.substr(equals + 1)));
    add_parts(part, parts);
  }
}

}  // namespace

std::vector<TablePart> parts_of_table(const std::string& path) {
  std::error_code failure;
  if (!std::filesystem::is_directory(path, failure)) return {{path}};
  std::vector<TablePart> parts;
  add_parts({path}, parts);
  if (parts.empty()) fail("{}: is a folder with no Parquet files", path);
  return parts;
}

}  // namespace moot
