// Makes a System from a file or a text.
#include "moot/host/system.hpp"

#include "core/config/config_files.hpp"
#include "core/config/default_preparation.hpp"
#include "core/config/resolver.hpp"
#include "core/config/settings.hpp"

namespace moot {
namespace {

System resolved_system(Json description, const std::string& source,
                       const std::filesystem::path& directory, const Registry& registry,
                       const std::vector<std::string>& settings) {
  const Json defaults = default_transforms();
  Resolver resolver{registry.state(), defaults, {directory}};
  // A file named on the command line is where the user is.
  if (!settings.empty()) resolver.directories.emplace_back();
  const auto open_nested = [&](const std::string& name) {
    const std::filesystem::path path = find_config(name, resolver.directories, source + ": ");
    resolver.directories.push_back(path.parent_path());
    Json nested = read_config(path, path);
    borrow_team(nested, resolver.directories, path);
    return nested;
  };
  borrow_team(description, resolver.directories, source);
  std::vector<std::string> numbered_paths;
  numbered_paths.reserve(settings.size());
  for (const std::string& setting : settings)
    numbered_paths.push_back(apply_setting(description, setting, source, open_nested));
  try {
    return std::move(resolver).resolve({description, source, ""},
                                       std::filesystem::path(source).stem());
  } catch (KeyError& problem) {
    // The resolver numbers the entries, which a setting may have named.
    for (std::size_t i = 0; i < settings.size(); ++i) {
      if (!(numbered_paths[i] + '.').starts_with(problem.path + '.')) continue;
      problem.path = settings[i].substr(0, settings[i].find('='));
      break;
    }
    throw;
  }
}

}  // namespace

System System::load(const std::string& name_or_path, const Registry& registry,
                    const std::vector<std::string>& settings) {
  const std::filesystem::path here[1];
  const std::filesystem::path path = name_or_path == "-" ? "-" : find_config(name_or_path, here);
  return resolved_system(read_config(path, name_or_path), name_or_path, path.parent_path(),
                         registry, settings);
}

System System::parse(const std::string& json, const Registry& registry,
                     const std::vector<std::string>& settings) {
  return resolved_system(parse_json(json, "config"), "config", {}, registry, settings);
}

const std::string& System::name() const { return spec_->name; }
const std::string& System::source() const { return spec_->source; }
const std::string& System::json() const { return spec_->json; }
double System::time_limit() const { return spec_->time_limit; }
bool System::has_confidence() const { return !spec_->measures.empty(); }

System restore_system(const SavedSystem& saved, const Registry& registry,
                      const std::string& source) {
  const Json defaults = parse_json(saved.default_transforms, source);
  return Resolver{registry.state(), defaults, {}, &saved.files}.resolve(
      {parse_json(saved.json, source), source, ""}, source);
}

}  // namespace moot
