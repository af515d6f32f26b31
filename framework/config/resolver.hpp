// Validates a description against the components' declarations, and fills in its defaults.
#pragma once

#include <filesystem>

#include "base/json.hpp"
#include "config/spec.hpp"
#include "loading/registry.hpp"

namespace moot {

class Resolver {
 public:
  const Registry::State& registry;
  /// Where file names are looked for, in order.
  std::vector<std::filesystem::path> directories;
  /// In place of the file system, for a saved system.
  const std::map<std::string, std::string>* embedded = nullptr;
  SystemSpec spec;

  System resolve(const Json& description, const std::string& source) &&;

 private:
  // Each writes the value with its defaults to `resolved`.
  TeamEntry entry(const JsonPlace& place, Json& resolved);
  ComponentSpec component(const JsonPlace& place, std::uint32_t kind, Json& resolved,
                          const std::string& default_type = "", std::size_t depth = 0);
  Value value(const JsonPlace& place, const Declaration& declaration);

  void resolve_measures(const JsonPlace& root, Json& resolved);
  void check_fit_together(const JsonPlace& root) const;
  [[nodiscard]] std::string find_file(const JsonPlace& place) const;
};

}  // namespace moot
