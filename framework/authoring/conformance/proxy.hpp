// A component with one table replaced or hidden, to reach what the host never does by itself.
#pragma once

#include <string_view>

#include "core/loading/component.hpp"

namespace moot::conformance {

/// Registry::add(&proxy) puts it in the original's place.
class Proxy : public moot_component {
 public:
  /// A null `replacement` hides the table.
  Proxy(const Component& original, std::string_view id, const void* replacement)
      : moot_component(original.abi), original_(original), id_(id), replacement_(replacement) {
    create = [](const moot_component* proxy, const moot_setup* setup, void** self,
                moot_error* error) {
      const Component& real = static_cast<const Proxy*>(proxy)->original_;
      return real.abi.create(real.source, setup, self, error);
    };
    table = [](const moot_component* proxy, const char* wanted) {
      const auto& self = *static_cast<const Proxy*>(proxy);
      return wanted == self.id_ ? self.replacement_ : self.original_.table(wanted);
    };
  }

 private:
  const Component& original_;
  std::string_view id_;
  const void* replacement_;
};

}  // namespace moot::conformance
