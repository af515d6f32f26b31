// What a model file tells without any of its plugins.
#pragma once

#include <optional>

#include "moot/host/model.hpp"

namespace moot {

struct ModelOutline {
  struct Needed {
    std::string kind;
    std::string name;
    /// The plugin's file name and version; empty if the program that saved it had the component.
    std::string plugin;
    /// False if the registry lacks it, or has one that is too old for its state.
    bool is_loaded = false;
  };

  std::uint32_t format = 0;
  /// The system's description.
  std::string json;
  std::vector<Needed> components;
  /// These two are empty for an earlier format.
  std::vector<std::string> classes;
  Schema schema;
};

ModelOutline outline_of(std::string_view bytes, const Registry& registry,
                        const std::string& source);

}  // namespace moot
