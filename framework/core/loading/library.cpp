#include "core/loading/library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <fstream>
#include <map>
#include <mutex>
#include <span>

#include "core/base/digest.hpp"
#include "core/base/fail.hpp"
#include "core/base/files.hpp"

namespace moot {
namespace {

/// The loader maps segments without looking at the file's length, and dies of SIGBUS on a short
/// one.
void check_segments(const std::string& path) {
  // Opening a pipe would wait for a writer.
  if (std::error_code failure; std::filesystem::is_other(path, failure)) fail("not a regular file");
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) fail("cannot open: {}", std::strerror(errno));
  const auto length = static_cast<std::uint64_t>(file.tellg());
  const auto read = [&](auto& into, std::uint64_t offset) {
    return static_cast<bool>(file.seekg(static_cast<std::streamoff>(offset))
                                 .read(reinterpret_cast<char*>(&into), sizeof into));
  };
  const auto fits = [&](std::uint64_t offset, std::uint64_t bytes) {
    if (offset > length || bytes > length - offset) fail("the file is truncated");
  };
  char magic[SELFMAG];
  if (!read(magic, 0) || std::memcmp(magic, ELFMAG, SELFMAG) != 0) fail("not a shared library");
  ElfW(Ehdr) header{};
  fits(0, sizeof header);
  read(header, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64) fail("not a 64-bit library");
  for (std::uint64_t i = 0; i < header.e_phnum; ++i) {
    ElfW(Phdr) segment{};
    fits(header.e_phoff + i * sizeof segment, sizeof segment);
    read(segment, header.e_phoff + i * sizeof segment);
    fits(segment.p_offset, segment.p_filesz);
  }
  fits(header.e_shoff, std::uint64_t{header.e_shnum} * header.e_shentsize);
}

moot_plugin open_plugin(const std::string& path) {
  check_segments(path);
  std::error_code failure;
  // rtld_now finds a missing symbol here, where lazy binding would exit at its first use.
  const boost::dll::shared_library library(
      std::filesystem::absolute(path), failure,
      boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
  if (failure) {
    const char* reason = dlerror();
    fail("cannot load: {}", reason != nullptr ? reason : failure.message());
  }
  dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
  if (!library.has("moot_plugin_entry")) fail("not a Moot plugin: it has no moot_plugin_entry");
  const moot_plugin* entry = library.get<const moot_plugin*()>("moot_plugin_entry")();
  if (entry == nullptr) fail("it failed to list its components");
  const auto plugin = copy_sized<moot_plugin>(entry);
  if (plugin.abi_version != MOOT_ABI_VERSION) {
    fail("built for ABI version {}, but this host has version {}", plugin.abi_version,
         MOOT_ABI_VERSION);
  }
  if (plugin.components == nullptr) fail("it lists no components");
  return plugin;
}

std::filesystem::path library_directory() {
  static const auto directory =
      std::filesystem::weakly_canonical(boost::dll::this_line_location()).parent_path();
  return directory;
}

}  // namespace

Plugin load_plugin(const std::string& path) {
  try {
    const moot_plugin listing = open_plugin(path);
    Plugin plugin;
    for (const moot_component* component : std::span(listing.components, listing.component_count)) {
      try {
        plugin.components.push_back(
            std::make_shared<Component>(component, path, listing.version ? listing.version : ""));
      } catch (const NeedsLaterHost& reason) {
        plugin.passed_over.push_back(fmt::format("plugin {}: {}", path, reason.what()));
      }
    }
    return plugin;
  } catch (const std::exception& problem) {
    fail("plugin {}: {}", path, problem.what());
  }
}

std::string hash_of_plugin(const std::string& path) {
  static std::mutex mutex;
  static std::map<std::string, std::string> hashes;
  const std::scoped_lock lock(mutex);
  std::string& hash = hashes[path];
  if (hash.empty()) hash = hash_of(read_file(path));
  return hash;
}

void* module_symbol(const std::string& module, const char* symbol, const std::string& if_lacking) {
  const auto file = bundled_plugins_directory().parent_path() / (module + ".so");
  if (!std::filesystem::exists(file)) fail("{}", if_lacking);
  void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* found = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (found == nullptr) fail<Failure>("cannot load the module {}: {}", module, dlerror());
  return found;
}

std::filesystem::path bundled_plugins_directory() { return library_directory() / "moot/plugins"; }

std::filesystem::path shared_files_directory() {
  return library_directory().parent_path() / "share/moot";
}

}  // namespace moot
