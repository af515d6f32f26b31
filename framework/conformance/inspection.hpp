// Checking a plugin file. The plugin is only ever loaded in child processes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace moot::conformance {

enum class Verdict : std::uint8_t { pass, fail, crash, skip };

struct Outcome {
  Verdict verdict;
  /// Why; after a pass, any limit on what was tried.
  std::string detail;
};

/// A component of the plugin.
struct Subject {
  std::uint32_t kind = 0;
  std::string name;
  /// The request's settings that are for it.
  std::vector<std::string> parameters;
  /// Those that apply to it, in order.
  std::vector<std::string> checks;
};

struct Inspection {
  std::string plugin;
  /// Names or kinds of components; empty for all.
  std::vector<std::string> only;
  /// "name=VALUE", each for the components that have that parameter.
  std::vector<std::string> settings;
  /// In place of made-up data, unless empty.
  std::string data;
  std::string target;
  /// For each check; 0 runs them in this process.
  double limit_seconds = 0;
  /// Where to find the components that the plugin uses as children.
  std::vector<std::string> plugin_paths;
  std::uint64_t seed = 0;

  /// Throws if the plugin does not load, or the request does not fit it.
  [[nodiscard]] std::vector<Subject> subjects() const;
  [[nodiscard]] Outcome run(const Subject& subject, const std::string& check) const;
};

std::vector<std::string> check_names();

}  // namespace moot::conformance
