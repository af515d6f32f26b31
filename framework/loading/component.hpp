// The host's checked copy of a plugin's component. Its tables have this host's length, whatever the
// length in the plugin; a table that the component lacks has size 0.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "moot/abi.h"

namespace moot {

/// A copy of a sized struct from across the boundary: cut if longer, zero-filled if shorter.
template <class Table>
Table copy_sized(const void* source) {
  Table table{};
  if (source == nullptr) return table;
  std::size_t size = 0;
  std::memcpy(&size, source, sizeof size);
  std::memcpy(&table, source, std::min(size, sizeof table));
  table.size = sizeof table;
  return table;
}

/// "classifier", "confidence", "aggregator" or "updater".
const char* kind_name(std::uint32_t kind);

struct Declaration {
  std::string name;
  std::string help;
  /// JSON; absent for a required parameter.
  std::optional<std::string> fallback;
  std::uint32_t types = 0;
  std::uint32_t child_kind = 0;
  std::vector<std::string> names;
  std::uint32_t low_bound = MOOT_UNBOUNDED;
  std::uint32_t high_bound = MOOT_UNBOUNDED;
  double low = 0;
  double high = 0;

  [[nodiscard]] bool allows(std::uint32_t type) const { return (types & type) != 0; }
  [[nodiscard]] bool in_range(double number) const;
  /// What it accepts, in words: "an integer >= 1 or \"auto\"".
  [[nodiscard]] std::string expected() const;
};

struct Component {
  /// Throws if a required part is missing.
  Component(const moot_component* original, std::string plugin_path);

  /// As moot_component.table, over the copies.
  [[nodiscard]] const void* table(const char* id) const;
  /// True if it has anything to save: it is fitted or learns online.
  [[nodiscard]] bool has_memory() const;
  /// "confidence 'elm'".
  [[nodiscard]] std::string title() const;

  const moot_component* source;
  /// Empty for a component registered in process.
  std::string plugin;
  moot_component abi;
  std::string name;
  std::string help;
  std::vector<Declaration> parameters;

  moot_classifier classifier{};
  moot_confidence confidence{};
  moot_aggregator aggregator{};
  moot_updater updater{};
  moot_state state{};
  moot_online_classifier online_classifier{};
  moot_online_confidence online_confidence{};
  moot_online_aggregator online_aggregator{};
  moot_classes classes{};
  moot_lookup lookup{};
  moot_diagnostics diagnostics{};

 private:
  void check_tables() const;
};

}  // namespace moot
