// Finding descriptions, by path or among the shipped ones.
#include "moot/host/system.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "config/resolver.hpp"
#include "config/settings.hpp"
#include "loading/library.hpp"

namespace moot {
namespace {

std::map<std::string, std::filesystem::path> shipped_configs() {
  std::map<std::string, std::filesystem::path> found;
  std::error_code failure;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(
           shared_files_directory() / "configs", failure)) {
    if (entry.path().extension() == ".json") found[entry.path().stem()] = entry.path();
  }
  return found;
}

std::filesystem::path config_path(const std::string& name) {
  std::error_code failure;
  const bool is_file = name == "-" || (std::filesystem::exists(name, failure) &&
                                       !std::filesystem::is_directory(name, failure));
  if (is_file) return name;
  const auto shipped = shipped_configs();
  if (shipped.contains(name)) return shipped.at(name);
  fail("{}: no such file or shipped config{}", name, suggestion(name, System::shipped()));
}

System resolved_system(std::string_view text, const std::string& source,
                       const std::filesystem::path& directory, const Registry& registry,
                       const std::vector<std::string>& settings) {
  Json description = parse_json(text, source);
  for (const std::string& setting : settings) apply_setting(description, setting, source);
  Resolver resolver{registry.state(), {directory}};
  // A file named on the command line is where the user is.
  if (!settings.empty()) resolver.directories.emplace_back();
  return std::move(resolver).resolve(description, source);
}

}  // namespace

System System::load(const std::string& name_or_path, const Registry& registry,
                    const std::vector<std::string>& settings) {
  const std::filesystem::path path = config_path(name_or_path);
  return resolved_system(read_file(path, limits::json_bytes), name_or_path, path.parent_path(),
                         registry, settings);
}

System System::parse(const std::string& json, const Registry& registry,
                     const std::vector<std::string>& settings) {
  return resolved_system(json, "config", {}, registry, settings);
}

std::vector<std::string> System::shipped() {
  std::vector<std::string> names;
  for (const auto& [name, path] : shipped_configs()) names.push_back(name);
  return names;
}

const std::string& System::name() const { return spec_->name; }
const std::string& System::json() const { return spec_->json; }

std::vector<System> load_systems(const std::vector<std::string>& names, const Registry& registry,
                                 const std::vector<std::string>& settings) {
  std::vector<System> systems;
  std::map<std::string, std::vector<std::string>> left_out_of;
  for (const std::string& name : names) {
    for (std::vector<std::string> kept = settings;;) {
      try {
        systems.push_back(System::load(name, registry, kept));
        break;
      } catch (const KeyError& problem) {
        const auto cause = std::ranges::find_if(kept, [&](const std::string& setting) {
          return setting.starts_with(problem.path + '=') || setting.starts_with(problem.path + '.');
        });
        if (cause == kept.end()) throw;
        left_out_of[*cause].push_back(name);
        if (left_out_of[*cause].size() >= names.size()) throw;
        kept.erase(cause);
      }
    }
  }
  for (const auto& [setting, others] : left_out_of) {
    warn(fmt::format("the setting {} does not apply to {}", setting.substr(0, setting.find('=')),
                     listed(others)));
  }
  return systems;
}

System restore_system(const std::string& json, const std::map<std::string, std::string>& files,
                      const Registry& registry, const std::string& source) {
  return Resolver{registry.state(), {}, &files}.resolve(parse_json(json, source), source);
}

}  // namespace moot
