// The host's checked copy of a plugin's component. Its tables have this host's length, whatever the
// length in the plugin; a table that the component lacks has size 0.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/base/sized.hpp"
#include "core/loading/kinds.hpp"
#include "moot/abi.h"
#include "moot/host/error.hpp"

namespace moot {

/// Thrown for a component that only a later host can use. The rest of its plugin is sound.
class NeedsLaterHost : public BadInput {
 public:
  using BadInput::BadInput;
};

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
  /// For a file, the parameter that names its folder; may be empty.
  std::string folder;

  [[nodiscard]] bool allows(std::uint32_t type) const { return (types & type) != 0; }
  [[nodiscard]] bool in_range(double number) const;
  /// What it accepts, in words: "an integer >= 1 or \"auto\"".
  [[nodiscard]] std::string expected() const;
};

struct Component {
  /// Throws if a required part is missing.
  Component(const moot_component* original, std::string plugin_path, std::string version = "");

  /// Returns the checked copy of a table that the host knows, and else the plugin's own.
  [[nodiscard]] const void* table(const char* id) const;
  /// True if it has anything to save: it is fitted or learns online.
  [[nodiscard]] bool has_memory() const;
  /// "confidence 'elm'".
  [[nodiscard]] std::string title() const;

  const moot_component* source;
  /// Empty for a component registered in process.
  std::string plugin;
  /// Empty if the plugin states none.
  std::string plugin_version;
  moot_component abi;
  std::string name;
  std::string help;
  std::vector<Declaration> parameters;

  moot_classifier classifier{};
  moot_confidence confidence{};
  moot_aggregator aggregator{};
  moot_updater updater{};
  moot_transform transform{};
  moot_detector detector{};
  moot_neighbour_finder neighbourhood{};
  moot_resampler resampler{};
  moot_state state{};
  moot_online_transform online_transform{};
  moot_online_classifier online_classifier{};
  moot_online_confidence online_confidence{};
  moot_online_aggregator online_aggregator{};
  moot_classes classes{};
  moot_members members{};
  moot_lookup lookup{};
  moot_stopping_curve stopping_curve{};
  moot_diagnostics diagnostics{};
  moot_graph_part graph{};

 private:
  void check_tables() const;
};

}  // namespace moot
