#include "core/config/run_record.hpp"

#include "core/base/fail.hpp"
#include "core/config/spec.hpp"
#include "core/loading/library.hpp"
#include "moot/host/runtime.hpp"

namespace moot {

Json plugins_record(std::span<const System> systems) {
  std::map<std::string, std::string> version_by_path;
  for (const System& system : systems) {
    each_component(system.spec(), [&](const ComponentSpec& used) {
      const Component& component = *used.component;
      if (!component.plugin.empty()) version_by_path[component.plugin] = component.plugin_version;
    });
  }
  std::vector<Json> plugins;
  plugins.reserve(version_by_path.size());
  for (const auto& [path, plugin_version] : version_by_path) {
    plugins.push_back({{"name", std::filesystem::path(path).filename().string()},
                       {"version", plugin_version},
                       {"hash", hash_of_plugin(path)}});
  }
  // The record must not depend on where the plugins are installed.
  std::ranges::stable_sort(plugins, {},
                           [](const Json& plugin) { return plugin["name"].get<std::string>(); });
  return plugins;
}

Json run_record(const std::string& command, std::uint64_t seed, const NamedSystems& named) {
  if (named.systems.empty() || named.names.size() != named.systems.size()) {
    fail<WrongCall>("{} needs at least one system, and a name for each", command);
  }
  Json record = {{"command", command},
                 {"version", version()},
                 {"plugins", plugins_record(named.systems)},
                 {"seed", seed}};
  for (std::size_t s = 0; s < named.systems.size(); ++s) {
    record["systems"].push_back(
        {{"name", named.names[s]}, {"config", Json::parse(named.systems[s].json())}});
  }
  return record;
}

}  // namespace moot
