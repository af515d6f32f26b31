// Opening plugin files, and finding the files installed beside the host library.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "loading/component.hpp"

namespace moot {

struct Plugin {
  std::vector<std::shared_ptr<const Component>> components;
  /// For each component that needs a later host, why.
  std::vector<std::string> passed_over;
};

/// Loads one plugin file, which stays loaded for good: unloading crashes later, when
/// thread-local destructors run. Throws an Error that names the file.
Plugin load_plugin(const std::string& path);

std::filesystem::path bundled_plugins_directory();
/// Holds configs/.
std::filesystem::path shared_files_directory();

}  // namespace moot
