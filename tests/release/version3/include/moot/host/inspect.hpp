// What a data set, a model or a registry holds, as `moot inspect` and `moot plugins` show it.
#pragma once

#include <string>

#include "moot/host/model.hpp"

namespace moot {

struct Overview {
  std::string json;
  /// The overview as text for a terminal.
  std::string text;
};

/// With a registry, it also says what the default preparation makes of each column.
Overview describe(const Dataset& data, const Registry* registry = nullptr);
Overview describe(const Model& model);
/// The same for a saved model. If the registry lacks one of its components, it gives what the file
/// itself tells, and lists those that are absent.
Overview describe_model_file(const std::string& path, const Registry& registry);
/// Returns text for a terminal: the members' and the system's out-of-fold scores, if the model has
/// them, the members that it lacks, and the settings by which a time limit has changed the `asked`
/// system.
std::string summarise_fit(const Model& model, const System& asked);
/// `wanted` is empty for everything, or the name of a kind or of a component.
Overview describe(const Registry& registry, const std::string& wanted = "");

}  // namespace moot
