// From a file or a text to a System.
#include "moot/host/system.hpp"

#include "config/config_files.hpp"
#include "config/resolver.hpp"
#include "config/settings.hpp"

namespace moot {
namespace {

System resolved_system(Json description, const std::string& source,
                       const std::filesystem::path& directory, const Registry& registry,
                       const std::vector<std::string>& settings) {
  Resolver resolver{registry.state(), {directory}};
  // A file named on the command line is where the user is.
  if (!settings.empty()) resolver.directories.emplace_back();
  const auto open_nested = [&](const std::string& name) {
    const std::filesystem::path path = find_config(name, resolver.directories, source + ": ");
    resolver.directories.push_back(path.parent_path());
    return read_config(path, path);
  };
  for (const std::string& setting : settings)
    apply_setting(description, setting, source, open_nested);
  return std::move(resolver).resolve({description, source, ""},
                                     std::filesystem::path(source).stem());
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
const std::string& System::json() const { return spec_->json; }
bool System::has_confidence() const { return !spec_->measures.empty(); }

System restore_system(const std::string& json, const std::map<std::string, std::string>& files,
                      const Registry& registry, const std::string& source) {
  return Resolver{registry.state(), {}, &files}.resolve({parse_json(json, source), source, ""},
                                                        source);
}

}  // namespace moot
