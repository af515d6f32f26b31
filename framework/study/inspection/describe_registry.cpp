// The components that can be composed.
#include "core/base/fail.hpp"
#include "core/base/json.hpp"
#include "core/base/text.hpp"
#include "core/loading/registry.hpp"
#include "moot/host/inspect.hpp"

namespace moot {
namespace {

Json component_json(const Component& component) {
  Json json = {{"kind", kind_name(component.abi.kind)},
               {"name", component.name},
               {"help", component.help},
               {"plugin", component.plugin},
               {"parameters", Json::array()}};
  if (!component.plugin_version.empty()) json["plugin_version"] = component.plugin_version;
  for (const Declaration& parameter : component.parameters) {
    Json& entry = json["parameters"].emplace_back(Json{
        {"name", parameter.name}, {"help", parameter.help}, {"accepts", parameter.expected()}});
    if (parameter.fallback) entry["default"] = parse_json(*parameter.fallback, component.title());
  }
  return json;
}

std::string component_text(const Component& component) {
  std::string text = printable(fmt::format("{} {}: {}", kind_name(component.abi.kind),
                                           component.name, component.help)) +
                     '\n';
  for (const Declaration& parameter : component.parameters) {
    const std::string fallback = parameter.fallback.value_or("");
    text += printable(fmt::format("    {}: {} ({}; {})", parameter.name, parameter.help,
                                  parameter.expected(),
                                  fallback.empty()     ? "required"
                                  : fallback == "null" ? "optional"
                                                       : "default " + fallback)) +
            '\n';
  }
  return text;
}

}  // namespace

Overview describe(const Registry& registry, const std::string& wanted) {
  Json json = {{"components", Json::array()},
               {"configs", System::shipped()},
               {"broken", registry.state().broken},
               {"passed_over", registry.state().passed_over}};
  std::string text;
  std::vector<std::string> known;
  for (const ComponentKind& each_kind : component_kinds) {
    const std::uint32_t kind = each_kind.number;
    known.emplace_back(kind_name(kind));
    for (const std::string& name : registry.state().names(kind)) {
      known.push_back(name);
      if (!wanted.empty() && wanted != name && wanted != kind_name(kind)) continue;
      const auto component = registry.state().find(kind, name);
      json["components"].push_back(component_json(*component));
      text += component_text(*component);
    }
  }
  if (!wanted.empty() && text.empty())
    fail("no component or kind '{}'{}", wanted, suggestion(wanted, known));
  for (const std::string& reason : registry.state().passed_over) {
    if (wanted.empty()) text += "Passed over: " + printable(reason) + '\n';
  }
  if (wanted.empty()) text += "\nShipped configs: " + listed(System::shipped(), SIZE_MAX) + '\n';
  return {dump_json(json, 2) + '\n', text};
}

}  // namespace moot
