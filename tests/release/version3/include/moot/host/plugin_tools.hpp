// Tools for authors of plugins: a project to start from, and the checks of `moot check-plugin`.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "moot/host/registry.hpp"

namespace moot {

/// "classifier", "confidence" and so on.
std::vector<std::string> kind_names();

/// Creates the folder `name` with a working plugin of that kind, under a name that the registry
/// lacks. Returns the commands that build and try it. The starter in C is a confidence measure.
std::string write_starter(const std::string& kind, const std::string& name,
                          const Registry& registry, bool plain_c = false);

struct CheckOptions {
  /// Names or kinds of components; empty for all.
  std::vector<std::string> only;
  /// Names of checks; empty for all.
  std::vector<std::string> checks;
  /// "name=VALUE", each for the components that have that parameter.
  std::vector<std::string> settings;
  /// A file in place of made-up data, and its class column.
  std::string data;
  std::string target;
  /// The seconds that each check may take; 0 runs them in this process.
  double time_limit = 30;
  /// These paths are searched for the components that the plugin uses as children.
  std::vector<std::string> plugin_paths;
  std::uint64_t seed = 0;
};

struct CheckResult {
  std::string kind;
  std::string component;
  std::string check;
  /// "pass", "fail", "crash" or "skip".
  std::string verdict;
  /// Why; after a pass, any limit on what was tried.
  std::string detail;
};

/// Runs every check that applies to each component of a plugin file, and reports each as it ends.
/// Each runs in a forked child, so call it before the process has started any thread.
void check_plugin(const std::string& plugin, const CheckOptions& options,
                  const std::function<void(const CheckResult&)>& report);

/// Checks a component of the program's own, in this process. Its children come from `registry`, and
/// `settings` are as in CheckOptions. Its answers may differ by `tolerance` between blocks of
/// different sizes. `damaged-state` is left out, since that needs a process of its own.
void check_component(const moot_component* component, const Registry& registry,
                     const std::vector<std::string>& settings, std::uint64_t seed, double tolerance,
                     const std::function<void(const CheckResult&)>& report);

}  // namespace moot
