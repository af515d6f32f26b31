// A validated description of a system: its team, confidence measures and aggregator.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "moot/host/registry.hpp"

namespace moot {

struct SystemSpec;

/// Cheap to copy, and independent of the registry once made. `settings` are "key.path=VALUE".
class System {
 public:
  /// Loads a system from a file, or by the name of a shipped config.
  static System load(const std::string& name_or_path, const Registry& registry,
                     const std::vector<std::string>& settings = {});
  /// From JSON text, whose file names are relative to the working directory.
  static System parse(const std::string& json, const Registry& registry,
                      const std::vector<std::string>& settings = {});
  /// The names of the shipped configs.
  static std::vector<std::string> shipped();

  [[nodiscard]] const std::string& name() const;
  /// The file or the shipped name that it was loaded from.
  [[nodiscard]] const std::string& source() const;
  /// The description with every default filled in.
  [[nodiscard]] const std::string& json() const;

  /// Its key `time_limit`; 0 if it has none.
  [[nodiscard]] double time_limit() const;
  [[nodiscard]] bool has_confidence() const;
  /// True if a member reads numbers as they are written; see ReadOptions::spellings.
  [[nodiscard]] bool needs_spellings() const;

  explicit System(std::shared_ptr<const SystemSpec> spec) : spec_(std::move(spec)) {}
  [[nodiscard]] const SystemSpec& spec() const { return *spec_; }

 private:
  std::shared_ptr<const SystemSpec> spec_;
};

/// Systems, and what results call them.
struct NamedSystems {
  std::vector<System> systems;
  std::vector<std::string> names;
};

/// Loads several systems, each under `settings` and under every combination of `sweeps`, which are
/// "key.path=A,B,C". A setting is left out, with a warning, of systems that lack its key, as long
/// as one has it. A name is the description's own, or else as given, followed by the swept values
/// that make a difference.
NamedSystems load_systems(const std::vector<std::string>& names, const Registry& registry,
                          const std::vector<std::string>& settings = {},
                          const std::vector<std::string>& sweeps = {});

/// The JSON Schema of descriptions and study files that use this registry's components.
std::string json_schema(const Registry& registry);

}  // namespace moot
