// The inside of a Registry.
#pragma once

#include <string_view>

#include "core/loading/component.hpp"
#include "moot/host/registry.hpp"

namespace moot {

struct Registry::State {
  /// The components are in order of search, and no two share a kind and a name.
  std::vector<std::shared_ptr<const Component>> components;
  /// Why plugin files could not be loaded.
  std::vector<std::string> broken;
  /// Why single components of sound plugins were left out.
  std::vector<std::string> passed_over;

  /// Null if absent.
  [[nodiscard]] std::shared_ptr<const Component> find(std::uint32_t kind,
                                                      std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names(std::uint32_t kind) const;
};

}  // namespace moot
