// Components and their parameters.
#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/config/resolver.hpp"

namespace moot {
namespace {

/// Refuses keys that no parameter under `prefix` has; "prior.mean" allows "prior", then "mean".
void check_parameter_keys(const JsonPlace& place, const Component& component,
                          const std::string& prefix) {
  std::vector<std::string> keys;
  std::vector<std::string> groups;
  if (prefix.empty()) keys.emplace_back("type");
  for (const Declaration& parameter : component.parameters) {
    if (!parameter.name.starts_with(prefix)) continue;
    const std::vector<std::string> parts = split(parameter.name.substr(prefix.size()), '.');
    if (std::ranges::find(keys, parts[0]) != keys.end()) continue;
    keys.push_back(parts[0]);
    if (parts.size() > 1) groups.push_back(parts[0]);
  }
  place.allow_keys(keys);
  for (const std::string& group : groups) {
    if (place.value.contains(group)) {
      check_parameter_keys(place.at(group), component, prefix + group + '.');
    }
  }
}

/// The value at a dotted name; null if absent.
const Json* given_value(const Json& object, const std::string& name) {
  const Json* found = &object;
  for (const std::string& key : split(name, '.')) {
    if (!found->is_object() || !found->contains(key)) return nullptr;
    found = &found->at(key);
  }
  return found;
}

Json& slot_for(Json& object, const std::string& name) {
  Json* slot = &object;
  for (const std::string& key : split(name, '.')) slot = &(*slot)[key];
  return *slot;
}

std::string type_named_in(const Json& component) {
  const Json* type = component.is_object() ? given_value(component, "type") : &component;
  return type != nullptr && type->is_string() ? type->get<std::string>() : "";
}

}  // namespace

std::string Resolver::find_file(const JsonPlace& place, const std::string& folder) const {
  std::string name = std::filesystem::path(folder) / place.text();
  if (embedded != nullptr) return name;
  for (const auto& directory : directories) {
    std::error_code failure;
    if (std::filesystem::is_regular_file(directory / name, failure)) return directory / name;
  }
  // A setting's file is looked for in the working directory too, which is where its user expects
  // it.
  const bool may_be_here = std::ranges::count(directories, std::filesystem::path()) > 0;
  place.refuse(
      fmt::format("no file {}", may_be_here ? name : (directories.front() / name).string()));
}

Value Resolver::value(const JsonPlace& place, const Declaration& declared,
                      const std::string& folder) {
  const Json& given = place.value;
  const auto all = [&](const auto& test) {
    return given.is_array() && std::all_of(given.begin(), given.end(), test);
  };
  const auto allowed_number = [&](const Json& item) {
    return item.is_number() && declared.in_range(item.get<double>());
  };
  if (given.is_null() && declared.allows(MOOT_NULL)) return {MOOT_NULL};
  if (given.is_boolean() && declared.allows(MOOT_BOOLEAN)) {
    return {MOOT_BOOLEAN, given.get<bool>() ? 1.0 : 0.0};
  }
  if (allowed_number(given)) {
    if (declared.allows(MOOT_INTEGER) && place.is_integer()) return {MOOT_INTEGER, given};
    if (declared.allows(MOOT_NUMBER)) return {MOOT_NUMBER, given};
  }
  if (given.is_string()) {
    if (std::ranges::count(declared.names, place.text()) > 0) return {MOOT_NAME, 0, place.text()};
    if (declared.allows(MOOT_TEXT)) return {MOOT_TEXT, 0, place.text()};
    if (declared.allows(MOOT_FILE)) {
      if (embedded != nullptr && !embedded->contains(place.path)) place.refuse("the file is lost");
      spec.files[place.path] =
          embedded ? embedded->at(place.path) : read_file(find_file(place, folder));
      return {MOOT_FILE, 0, spec.files[place.path]};
    }
  }
  if (declared.allows(MOOT_NUMBER_LIST) && all(allowed_number)) {
    return {MOOT_NUMBER_LIST, 0, "", given.get<std::vector<double>>()};
  }
  if (declared.allows(MOOT_TEXT_LIST) && all([](const Json& item) { return item.is_string(); })) {
    return {MOOT_TEXT_LIST, 0, "", {}, given.get<std::vector<std::string>>()};
  }
  place.expected(declared.expected(), declared.names);
}

ComponentSpec Resolver::component(const JsonPlace& place, std::uint32_t kind, Json& resolved,
                                  const std::string& default_type, std::size_t nesting) {
  if (nesting > limits::json_depth / 4) place.refuse("components are nested too deeply");
  if (!place.value.is_string() && !place.value.is_object()) {
    place.expected(fmt::format("the name of any {}, or an object with its type", kind_name(kind)));
  }
  std::string type = place.value.is_string() ? place.text() : default_type;
  if (place.has("type")) type = place.at("type").text();
  if (type.empty() && place.value.is_object()) {
    throw KeyError(place.located("'type' is missing"), place.path);
  }

  ComponentSpec made{registry.find(kind, type), place.path};
  if (!made.component) {
    const std::string title = fmt::format("{} '{}'", kind_name(kind), type);
    const std::vector<std::string> names = registry.names(kind);
    std::string problem = fmt::format(
        "no plugin provides the {}; without further plugins in {} there are {}{}", title,
        option("plugin-path"), names.empty() ? "none" : listed(names, 40), suggestion(type, names));
    if (type == "onnx" || type == "embed")
      problem += "; `./run optional` builds that plugin from Moot's source";
    std::vector<std::string> unusable = registry.broken;
    unusable.insert(unusable.end(), registry.passed_over.begin(), registry.passed_over.end());
    if (!unusable.empty()) problem += " (not loaded: " + listed(unusable, 3) + ")";
    place.refuse(problem);
  }
  if (place.value.is_object()) check_parameter_keys(place, *made.component, "");

  resolved = {{"type", type}};
  for (const Declaration& declared : made.component->parameters) {
    const Json* given = given_value(place.value, declared.name);
    if (given == nullptr && !declared.fallback) {
      place.refuse(
          fmt::format("{} needs '{}': {}", made.component->title(), declared.name, declared.help));
    }
    const Json fallback =
        parse_json(declared.fallback.value_or("null"), "a default of " + made.component->title());
    const JsonPlace at{given ? *given : fallback, place.source, place.path_to(declared.name)};
    Json filled = at.value;
    if (declared.allows(MOOT_CHILD) && !(at.value.is_null() && declared.allows(MOOT_NULL))) {
      made.values[declared.name] = {MOOT_CHILD};
      made.children[declared.name] = std::make_shared<ComponentSpec>(
          component(at, declared.child_kind, filled, type_named_in(fallback), nesting + 1));
    } else {
      const auto folder = made.values.find(declared.folder);
      made.values[declared.name] =
          value(at, declared, folder != made.values.end() ? folder->second.text : "");
    }
    slot_for(resolved, declared.name) = std::move(filled);
  }
  return made;
}

}  // namespace moot
