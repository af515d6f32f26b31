// `moot plugins` and `moot schema`: what can be composed.
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "loading/registry.hpp"

namespace moot::cli {
namespace {

Json component_json(const Component& component) {
  Json json = {{"kind", kind_name(component.abi.kind)},
               {"name", component.name},
               {"help", component.help},
               {"plugin", component.plugin},
               {"parameters", Json::array()}};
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

int run_plugins(const Arguments& arguments) {
  const Registry registry = registry_of(arguments);
  const std::vector<std::string>& wanted = arguments.operands;
  Json json = {{"components", Json::array()},
               {"configs", System::shipped()},
               {"broken", registry.state().broken}};
  std::string text;
  std::vector<std::string> known;
  for (std::uint32_t kind = MOOT_CLASSIFIER; kind <= MOOT_UPDATER; ++kind) {
    known.emplace_back(kind_name(kind));
    for (const std::string& name : registry.state().names(kind)) {
      known.push_back(name);
      if (!wanted.empty() && wanted[0] != name && wanted[0] != kind_name(kind)) continue;
      const auto component = registry.state().find(kind, name);
      json["components"].push_back(component_json(*component));
      text += component_text(*component);
    }
  }
  if (!wanted.empty() && text.empty())
    fail("no component or kind '{}'{}", wanted[0], suggestion(wanted[0], known));
  if (wanted.empty()) text += "\nShipped configs: " + listed(System::shipped(), SIZE_MAX) + '\n';
  show_results(arguments, json, text);
  return 0;
}

int run_schema(const Arguments& arguments) {
  write_file(arguments.text("output", "-"), json_schema(registry_of(arguments)));
  return 0;
}

}  // namespace

Command plugins_command() {
  return {"plugins",
          "[NAME|KIND]",
          "List the components, their parameters and the shipped configs",
          "moot plugins elm",
          0,
          1,
          {json_flag()},
          run_plugins};
}

Command schema_command() {
  return {"schema",
          "",
          "Write the JSON Schema of system descriptions",
          "moot schema -o moot.schema.json",
          0,
          0,
          {{"output,o", "FILE", "where to write (standard output)"}},
          run_schema};
}

}  // namespace moot::cli
