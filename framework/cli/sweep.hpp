// The systems of a run, each under every setting that --sweep asks for.
#pragma once

#include "cli/command.hpp"
#include "moot/host/system.hpp"

namespace moot::cli {

Flag sweep_flag();

struct NamedSystems {
  std::vector<System> systems;
  /// As typed, followed by the swept settings.
  std::vector<std::string> names;
};

/// Applies --set and --sweep. A system that lacks the swept keys appears once.
NamedSystems swept_systems(const std::vector<std::string>& names, const Arguments& arguments);

}  // namespace moot::cli
