// Registries and systems.
#include "fronts/capi/boundary.hpp"

using moot::capi::attempt;
using moot::capi::strings_of;

moot_failure* moot_registry_create(moot_texts paths, moot_registry** out) {
  return attempt([&] { *out = new moot_registry{moot::Registry(strings_of(paths))}; });
}

moot_failure* moot_registry_copy(const moot_registry* registry, moot_registry** out) {
  return attempt([&] { *out = new moot_registry{*registry}; });
}

moot_failure* moot_registry_add(moot_registry* registry, const moot_component* component) {
  return attempt([&] { registry->registry.add(component); });
}

moot_failure* moot_registry_schema(const moot_registry* registry, moot_buffer* out) {
  return attempt([&] { *out = moot::capi::buffer_of(moot::json_schema(registry->registry)); });
}

void moot_registry_free(moot_registry* registry) { delete registry; }

moot_failure* moot_system_load(const moot_registry* registry, const char* name_or_path,
                               moot_texts settings, moot_system** out) {
  return attempt([&] {
    *out =
        new moot_system{moot::System::load(name_or_path, registry->registry, strings_of(settings))};
  });
}

moot_failure* moot_system_parse(const moot_registry* registry, const char* json,
                                moot_texts settings, moot_system** out) {
  return attempt([&] {
    *out = new moot_system{moot::System::parse(json, registry->registry, strings_of(settings))};
  });
}

moot_failure* moot_system_json(const moot_system* system, moot_buffer* out) {
  return attempt([&] { *out = moot::capi::buffer_of(system->system.json()); });
}

void moot_system_free(moot_system* system) { delete system; }

int32_t moot_system_needs_spellings(const moot_system* system) {
  return system->system.needs_spellings() ? 1 : 0;
}
