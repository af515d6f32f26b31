#include "core/config/config_files.hpp"

#include <fstream>
#include <map>

#include "core/base/fail.hpp"
#include "core/base/file_kind.hpp"
#include "core/base/files.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/loading/library.hpp"
#include "moot/host/system.hpp"

namespace moot {
namespace {

std::map<std::string, std::filesystem::path> shipped_configs() {
  std::map<std::string, std::filesystem::path> found;
  std::error_code failure;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(
           shared_files_directory() / "configs", failure)) {
    if (entry.path().extension() == ".json") found[entry.path().stem()] = entry.path();
  }
  return found;
}

}  // namespace

std::vector<std::string> System::shipped() {
  std::vector<std::string> names;
  for (const auto& [name, path] : shipped_configs()) names.push_back(name);
  return names;
}

std::filesystem::path find_config(const std::string& name,
                                  std::span<const std::filesystem::path> directories,
                                  const std::string& prefix) {
  for (const std::filesystem::path& directory : directories) {
    std::error_code failure;
    std::filesystem::path path = directory / name;
    if (std::filesystem::exists(path, failure) && !std::filesystem::is_directory(path, failure))
      return path;
  }
  const auto shipped = shipped_configs();
  if (shipped.contains(name)) return shipped.at(name);
  fail("{}{}: no such file or shipped config{}", prefix, name, suggestion(name, System::shipped()));
}

void borrow_team(Json& description, std::vector<std::filesystem::path>& directories,
                 const std::string& source) {
  if (!description.is_object() || !description.value("team", Json()).is_string()) return;
  const std::filesystem::path path =
      find_config(description["team"], directories, source + ": team: ");
  const Json other = read_config(path, path);
  if (!other.is_object() || !other.value("team", Json()).is_array())
    fail("{}: team: {} has no list of entries to take", source, path.string());
  description["team"] = other["team"];
  directories.push_back(path.parent_path());
}

Json read_config(const std::filesystem::path& path, const std::string& source) {
  try {
    return parse_json(read_text_file(path, limits::json_bytes), source);
  } catch (const BadInput&) {
    std::error_code failure;
    std::string start(1024, '\0');
    if (!std::filesystem::is_regular_file(path, failure)) throw;
    std::ifstream file(path, std::ios::binary);
    start.resize(file.read(start.data(), std::ssize(start)).gcount());
    const std::string_view kind = kind_of_file(start);
    if (!file.is_open() || kind.empty() || kind.ends_with("system")) throw;
    fail("{}: is {}, where the JSON description of a system belongs", source, kind);
  }
}

}  // namespace moot
