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

  /// Applies one of the user's own settings, which `tune` must leave as it is.
  std::string fix(const std::string& setting) {
    return fixed_.emplace_back(apply(setting), setting).first;
  }

  /// True if `tune` has a setting at or below this path.
  [[nodiscard]] bool tunes_within(const std::string& path) const {
    const Json tuned = tuned_settings({description_, source_, ""});
    return std::ranges::any_of(first_settings(tuned), [&](const std::string& one) {
      return lies_within(key_of(one), path);
    });
  }

  /// The system has the first value of each tuned setting, and a candidate for each combination.
  [[nodiscard]] System resolve(const Registry& registry) const {
    const Json own = left_to_tune(tuned_settings({description_, source_, ""}));
    System plain = resolve_under(own, registry, false);
    if (plain.spec().tune.empty()) return plain;
    // These include the tuned settings of nested systems.
    const Json tuned = left_to_tune(Json::parse(plain.spec().tune));
    const CallScope quiet = without_warnings();
    auto spec = std::make_shared<SystemSpec>(resolve_under(tuned, registry, true).spec());
    if (!tuned.empty()) {
      for (const Json& values : tuned_combinations(tuned, source_))
        spec->candidates.push_back(resolve_under(values, registry, true));
    }
    return System(std::move(spec));
  }

 private:
  /// True if one of the user's settings has given this numbered path a value.
  [[nodiscard]] bool is_fixed(const std::string& path) const {
    return std::ranges::any_of(fixed_, [&](const auto& fixed) {
      if (!lies_within(path, fixed.first)) return false;
      std::string pointer = path.substr(fixed.first.size());
      std::ranges::replace(pointer, '.', '/');
      const std::string value = fixed.second.substr(fixed.second.find('=') + 1);
      return pointer.empty() || Json::parse(value, nullptr, false).flatten().contains(pointer);
    });
  }

  [[nodiscard]] Json left_to_tune(Json tuned) const {
    for (const std::string& setting : first_settings(tuned)) {
      if (is_fixed(Draft(*this).apply(setting))) tuned.erase(key_of(setting));
    }
    return tuned;
  }

  /// If `is_final`, these are all the settings that the system tunes, whatever its description
  /// says.
  [[nodiscard]] System resolve_under(const Json& values, const Registry& registry,
                                     bool is_final) const {
    Draft changed = *this;
    for (const std::string& setting : first_settings(values)) {
      const std::string path = changed.apply(setting);
      for (const auto& [place, fixed] : fixed_) {
        if (lies_within(place, path)) changed.apply(fixed);
      }
    }
    Resolver resolver{registry.state(), defaults_, changed.directories_};
    if (is_final) resolver.chosen = values;
    return std::move(resolver).resolve({changed.description_, source_, ""},
                                       std::filesystem::path(source_).stem());
  }

  Json description_;
  std::string source_;
  std::vector<std::filesystem::path> directories_;
  Json defaults_ = default_transforms();
  /// The numbered path and the text of each of the user's settings.
  std::vector<std::pair<std::string, std::string>> fixed_;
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
  numbered_paths.reserve(settings.size());
  for (const std::string& setting : settings) numbered_paths.push_back(draft.fix(setting));
  try {
    return draft.resolve(registry);
  } catch (KeyError& problem) {
    // The resolver numbers the entries, which a setting may have named.
    for (std::size_t i = 0; i < settings.size(); ++i) {
      const bool tunes_it =
          lies_within(numbered_paths[i], "tune") && draft.tunes_within(problem.path);
      if (!tunes_it && !lies_within(numbered_paths[i], problem.path)) continue;
      problem.path = key_of(settings[i]);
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
