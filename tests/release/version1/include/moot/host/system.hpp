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
  /// From a file, or by the name of a shipped config.
  static System load(const std::string& name_or_path, const Registry& registry,
                     const std::vector<std::string>& settings = {});
  /// From JSON text, whose file names are relative to the working directory.
  static System parse(const std::string& json, const Registry& registry,
                      const std::vector<std::string>& settings = {});
  /// The names of the shipped configs.
  static std::vector<std::string> shipped();

  [[nodiscard]] const std::string& name() const;
  /// The description with every default filled in.
  [[nodiscard]] const std::string& json() const;

  explicit System(std::shared_ptr<const SystemSpec> spec) : spec_(std::move(spec)) {}
  [[nodiscard]] const SystemSpec& spec() const { return *spec_; }

 private:
  std::shared_ptr<const SystemSpec> spec_;
};

/// The JSON Schema of descriptions that use this registry's components.
std::string json_schema(const Registry& registry);

}  // namespace moot
