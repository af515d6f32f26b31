// The list of the files that studies have written in a folder. A study replaces or removes no
// others.
#pragma once

#include <filesystem>
#include <set>
#include <vector>

namespace moot {

class WrittenFiles {
 public:
  /// It is empty if no study has run there.
  explicit WrittenFiles(std::filesystem::path folder);

  [[nodiscard]] bool has(const std::filesystem::path& file) const {
    return names_.contains(name_of(file));
  }
  /// Also saves the list.
  void add(const std::vector<std::filesystem::path>& files);

 private:
  [[nodiscard]] std::string name_of(const std::filesystem::path& file) const {
    return std::filesystem::proximate(file, folder_);
  }

  std::filesystem::path folder_;
  std::set<std::string> names_;
};

}  // namespace moot
