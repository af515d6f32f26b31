// Makes a System from a file or a text.
#include "moot/host/system.hpp"

#include "core/base/current_call.hpp"
#include "core/config/config_files.hpp"
#include "core/config/default_preparation.hpp"
#include "core/config/resolver.hpp"
#include "core/config/settings.hpp"
#include "core/config/system_source.hpp"
#include "core/config/tuned_settings.hpp"

namespace moot {
namespace {

/// A description on its way to a System.
class Draft {
 public:
  Draft(Json description, std::string source, std::vector<std::filesystem::path> directories)
      : description_(std::move(description)),
        source_(std::move(source)),
        directories_(std::move(directories)) {
    borrow_team(description_, directories_, source_);
  }

  /// Returns the setting's path, with numbers in place of the names of entries.
  std::string apply(const std::string& setting) {
    std::string path = apply_setting(description_, setting, source_, [&](const std::string& name) {
      const std::filesystem::path file = find_config(name, directories_, source_ + ": ");
      directories_.push_back(file.parent_path());
      Json nested = read_config(file, file);
      borrow_team(nested, directories_, file);
      return nested;
    });
    borrow_team(description_, directories_, source_);
    return path;
  }

  /// A value that its user has set is no longer to be searched for.
  void stop_tuning(const std::string& setting) {
    if (description_.contains("tune") && description_["tune"].is_object())
      description_["tune"].erase(setting.substr(0, setting.find('=')));
  }

  /// The system has the first value of each tuned setting, and a candidate for each combination.
  [[nodiscard]] System resolve(const Registry& registry) const {
    System first = resolve_under(tuned_settings({description_, source_, ""}), registry, false);
    if (first.spec().tune.empty()) return first;
    auto spec = std::make_shared<SystemSpec>(first.spec());
    const CallScope quiet = without_warnings();
    for (const Json& values : tuned_combinations(Json::parse(spec->tune), source_))
      spec->candidates.push_back(resolve_under(values, registry, true));
    return System(std::move(spec));
  }

 private:
  [[nodiscard]] System resolve_under(const Json& values, const Registry& registry,
                                     bool is_candidate) const {
    Draft changed = *this;
    for (const std::string& setting : first_settings(values)) changed.apply(setting);
    Resolver resolver{registry.state(), defaults_, changed.directories_};
    if (is_candidate) resolver.chosen = values;
    return std::move(resolver).resolve({changed.description_, source_, ""},
                                       std::filesystem::path(source_).stem());
  }

  Json description_;
  std::string source_;
  std::vector<std::filesystem::path> directories_;
  Json defaults_ = default_transforms();
};

}  // namespace

System system_from(const SystemSource& given, const Registry& registry,
                   const std::vector<std::string>& further_settings) {
  std::vector<std::string> settings = given.settings;
  settings.insert(settings.end(), further_settings.begin(), further_settings.end());
  std::vector<std::filesystem::path> directories = {given.folder};
  Json description;
  if (given.json.empty()) {
    const std::filesystem::path path =
        given.source == "-" ? "-" : find_config(given.source, directories);
    description = read_config(path, given.source);
    directories = {path.parent_path()};
    // A file that a setting names is where the user is.
    if (!settings.empty()) directories.emplace_back(given.folder);
  } else {
    description = parse_json(given.json, given.source);
  }
  Draft draft(std::move(description), given.source, std::move(directories));
  std::vector<std::string> numbered_paths;
  for (const std::string& setting : settings) {
    numbered_paths.push_back(draft.apply(setting));
    draft.stop_tuning(setting);
  }
  try {
    return draft.resolve(registry);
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

System System::load(const std::string& name_or_path, const Registry& registry,
                    const std::vector<std::string>& settings) {
  return system_from({name_or_path}, registry, settings);
}

System System::parse(const std::string& json, const Registry& registry,
                     const std::vector<std::string>& settings) {
  return system_from({"config", json.empty() ? " " : json}, registry, settings);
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
