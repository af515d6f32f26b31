// Opening plugin files, and finding the files installed beside the host library.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/loading/component.hpp"

namespace moot {

struct Plugin {
  std::vector<std::shared_ptr<const Component>> components;
  /// The reasons for passing over the components that need a later host.
  std::vector<std::string> passed_over;
};

/// Loads one plugin file, which stays loaded for good: unloading crashes later, when
/// thread-local destructors run. Throws an Error that names the file.
Plugin load_plugin(const std::string& path);

/// The hash of a loaded plugin's file. It is found once, since a process keeps the code that it has
/// loaded even if the file is then replaced.
std::string hash_of_plugin(const std::string& path);

/// A symbol of one of the library's own modules, which then stays loaded as a plugin does. Fails
/// with `if_lacking` if this build has no such module.
void* module_symbol(const std::string& module, const char* symbol, const std::string& if_lacking);

std::filesystem::path bundled_plugins_directory();
/// Holds configs/.
std::filesystem::path shared_files_directory();

}  // namespace moot
