// Validates a description against the components' declarations, and fills in its defaults.
#pragma once

#include <filesystem>

#include "core/base/json.hpp"
#include "core/config/spec.hpp"
#include "core/loading/registry.hpp"

namespace moot {

/// Copies the object's key, or its declared default, to `resolved`, and returns it.
Json filled_in(const JsonPlace& object, const Json& declaration, const std::string& key,
               Json& resolved);

class Resolver {
 public:
  const Registry::State& registry;
  /// As default_transforms() gives them, or as a model has saved them.
  const Json& defaults;
  /// Where file names are looked for, in order.
  std::vector<std::filesystem::path> directories;
  /// A saved system's files are read from here, in place of the file system.
  const std::map<std::string, std::string>* embedded = nullptr;
  /// How many systems this one lies within.
  std::size_t depth = 0;
  SystemSpec spec;
  /// The system's `adapt`, which holds for the entries that do not have the key.
  bool adapts = false;
  /// The system's `scale`.
  std::string scale{};
  /// The part of `defaults` that has been used, with its parameters filled in.
  Json used_defaults = Json::object();
  /// What its nested systems tune, by paths from the outermost system.
  Json nested_tune = Json::object();
  /// In a candidate, the value that each tuned setting has, as a list of one. Else null.
  Json chosen{};

  System resolve(const JsonPlace& root, const std::string& default_name) &&;

 private:
  // Each writes the value with its defaults to `resolved`.
  void resolve_team(const JsonPlace& team, Json& resolved);
  TeamEntry entry(const JsonPlace& place, Json& resolved);
  RenewRule renew_rule(const JsonPlace& place, Json& resolved);
  System nested_system(const JsonPlace& place, Json& resolved);
  void resolve_transforms(const JsonPlace& place, TeamEntry& made, Json& resolved);
  void resolve_measures(const JsonPlace& root, Json& resolved);
  void resolve_window(const JsonPlace& root, Json& resolved);
  /// Skips the entries that cannot keep the constraints. Call it once the aggregator is known.
  void resolve_monotone(const JsonPlace& root, Json& resolved);
  void resolve_tune(const JsonPlace& root, Json& resolved);
  void resolve_decision(const JsonPlace& place, Json& resolved);
  /// Call this once the rest of `spec` is complete.
  System live_system(const JsonPlace& place, Json& resolved);
  ComponentSpec component(const JsonPlace& place, std::uint32_t kind, Json& resolved,
                          const std::string& default_type = "", std::size_t nesting = 0);

  /// A file is looked for within `folder`, which may be empty.
  Value value(const JsonPlace& place, const Declaration& declaration, const std::string& folder);
  /// Appends the steps of one of the `defaults`. Messages about them name the `owner`.
  void add_default_steps(const JsonPlace& owner, const char* name, TransformList& list);
  void add_default_list(const JsonPlace& root, const char* name);
  [[nodiscard]] bool has_default_list(const char* name) const;
  /// Adds the default lists that concern sparse columns, unless the system is an older model's.
  void add_sparse_lists(const JsonPlace& root);
  void describe_team(const Json& resolved);
  void check_fit_together(const JsonPlace& root) const;
  [[nodiscard]] std::string find_file(const JsonPlace& place, const std::string& folder = "") const;
};

}  // namespace moot
