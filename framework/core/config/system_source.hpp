// Where a system's description comes from, before any sweep.
#pragma once

#include "moot/host/system.hpp"

namespace moot {

struct SystemSource {
  /// A file or a shipped name. With `json`, it only names the description in messages.
  std::string source;
  std::string json{};
  /// The settings that are for this system alone.
  std::vector<std::string> settings{};
  /// What results are to call it; if empty, its description says.
  std::string name{};
  /// Where relative file names start; empty for the working directory.
  std::string folder{};
};

System system_from(const SystemSource& given, const Registry& registry,
                   const std::vector<std::string>& further_settings);

/// What load_systems() gives, and how each system came about.
struct SweptSystems : NamedSystems {
  /// For each system, the place of its source, and the settings besides that source's own.
  std::vector<std::size_t> sources;
  std::vector<std::vector<std::string>> settings;
};

SweptSystems sweep_systems(const std::vector<SystemSource>& sources, const Registry& registry,
                           const std::vector<std::string>& settings,
                           const std::vector<std::string>& sweeps);

}  // namespace moot
