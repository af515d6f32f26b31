#include "core/config/schema.hpp"

#include "core/base/text.hpp"
#include "core/config/system_keys.hpp"
#include "core/loading/registry.hpp"
#include "moot/host/system.hpp"

namespace moot {
namespace {

Json bounded(const char* type, const Declaration& declared) {
  Json schema = {{"type", type}};
  if (declared.low_bound != MOOT_UNBOUNDED) {
    schema[declared.low_bound == MOOT_INCLUSIVE ? "minimum" : "exclusiveMinimum"] = declared.low;
  }
  if (declared.high_bound != MOOT_UNBOUNDED) {
    schema[declared.high_bound == MOOT_INCLUSIVE ? "maximum" : "exclusiveMaximum"] = declared.high;
  }
  return schema;
}

Json parameter_schema(const Declaration& declared) {
  Json forms = Json::array();
  const auto add = [&](std::uint32_t types, const Json& form) {
    if (declared.allows(types)) forms.push_back(form);
  };
  add(MOOT_BOOLEAN, {{"type", "boolean"}});
  add(MOOT_INTEGER, bounded("integer", declared));
  add(MOOT_NUMBER, bounded("number", declared));
  add(MOOT_NAME, {{"enum", declared.names}});
  add(MOOT_TEXT | MOOT_FILE, {{"type", "string"}});
  add(MOOT_NUMBER_LIST, {{"type", "array"}, {"items", bounded("number", declared)}});
  add(MOOT_TEXT_LIST, {{"type", "array"}, {"items", {{"type", "string"}}}});
  add(MOOT_CHILD, {{"$ref", std::string("#/definitions/") + kind_name(declared.child_kind)}});
  add(MOOT_NULL, {{"type", "null"}});
  Json schema = {{"description", declared.help}, {"anyOf", forms}};
  if (declared.fallback) schema["default"] = parse_json(*declared.fallback, declared.name);
  return schema;
}

Json component_schema(const Component& component) {
  const Json closed = {{"type", "object"}, {"additionalProperties", false}};
  Json schema = closed;
  schema["description"] = component.help;
  schema["required"] = {"type"};
  schema["properties"]["type"] = {{"const", component.name}};
  for (const Declaration& declared : component.parameters) {
    Json* slot = &schema;
    for (const std::string& key : split(declared.name, '.')) {
      if (slot->is_null()) *slot = closed;
      if (!declared.fallback) (*slot)["required"].push_back(key);
      slot = &(*slot)["properties"][key];
    }
    *slot = parameter_schema(declared);
  }
  return schema;
}

}  // namespace

Json system_schema(const Registry& registry) {
  Json schema = system_keys();
  // A name is replaced by that config's team as it is read, so the validation never meets one.
  Json& team = schema["properties"]["team"];
  team["type"] = {"array", "string"};
  for (const auto& [kind, kind_title, can_be_child] : component_kinds) {
    Json names = Json::array();
    Json forms = Json::array();
    for (const std::string& name : registry.state().names(kind)) {
      const auto component = registry.state().find(kind, name);
      forms.push_back(component_schema(*component));
      if (forms.back()["required"].size() == 1) names.push_back(name);
    }
    forms.insert(forms.begin(), Json{{"enum", names}});
    schema["definitions"][kind_title]["anyOf"] = forms;
  }
  return schema;
}

}  // namespace moot
