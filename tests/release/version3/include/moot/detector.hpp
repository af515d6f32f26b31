// Writing a drift detector: it follows a series of losses from 0 to 1, and signals when they have
// risen. Besides what sdk/component.hpp lists, it has
//   Signal add(double loss);
// After it has signalled a drift, it takes the new level for the usual one.
#pragma once

#include "moot/sdk/component.hpp"

namespace moot {

enum class Signal : std::int32_t { stable = MOOT_STABLE, drift = MOOT_DRIFT };

template <class T>
concept Detector = requires(T t) {
  { t.add(0.0) } -> std::same_as<Signal>;
};

namespace detail {

template <class T>
struct DetectorTables {
  MOOT_LOCAL static const void* table(const char* id) {
    static constexpr moot_detector main{
        sizeof(moot_detector),
        [](void* self, double loss, std::int32_t* signal, moot_error* error) {
          return guarded(error,
                         [&] { *signal = static_cast<std::int32_t>(as<T>(self).add(loss)); });
        }};
    return is_table(id, MOOT_DETECTOR_TABLE) ? &main : nullptr;
  }
};

}  // namespace detail

/// The entry for MOOT_PLUGIN.
template <class T>
const moot_component* detector() {
  static_assert(Detector<T>, "a detector needs: moot::Signal add(double loss);");
  if constexpr (Detector<T>) {
    return detail::component<T, detail::DetectorTables<T>>(MOOT_DETECTOR);
  } else {
    return nullptr;
  }
}

}  // namespace moot
