// Loading several systems under settings and sweeps.
#include <algorithm>
#include <map>
#include <set>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/json.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/config/settings.hpp"
#include "core/config/spec.hpp"
#include "core/config/system_source.hpp"

namespace moot {
namespace {

using Settings = std::vector<std::string>;

/// "k=1,[2,3]" gives "k=1" and "k=[2,3]": commas inside JSON values do not separate.
Settings settings_of(const std::string& sweep) {
  const std::size_t start = sweep.find('=') + 1;
  const std::string key = sweep.substr(0, start);
  Settings settings = {key};
  int depth = 0;
  bool quoted = false;
  bool escaped = false;
  for (const char letter : sweep.substr(start)) {
    if (letter == '"' && !escaped) quoted = !quoted;
    escaped = letter == '\\' && !escaped;
    if (!quoted && (letter == '[' || letter == '{')) ++depth;
    if (!quoted && (letter == ']' || letter == '}')) --depth;
    if (letter == ',' && !quoted && depth == 0) {
      settings.push_back(key);
    } else {
      settings.back() += letter;
    }
  }
  if (start < 2 || std::ranges::count(settings, key) > 0) {
    fail<WrongCall>("{} takes key.path=A,B,C, not '{}'", option("sweep"), sweep);
  }
  return settings;
}

std::vector<Settings> combinations_of(const std::vector<std::string>& sweeps) {
  constexpr std::size_t most = limits::combinations;
  std::vector<Settings> combinations(1);
  for (const std::string& sweep : sweeps) {
    std::vector<Settings> longer;
    for (const Settings& so_far : combinations) {
      for (const std::string& setting : settings_of(sweep))
        longer.emplace_back(so_far).push_back(setting);
    }
    if (longer.size() > most)
      fail<WrongCall>("{} makes over {} combinations", option("sweep"), most);
    combinations = std::move(longer);
  }
  return combinations;
}

/// "confidence.k=5" gives " k=5". Whole paths are kept where their last keys are alike.
std::string suffix_for(const Settings& settings) {
  std::string whole;
  std::string brief;
  std::set<std::string> keys;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    const std::size_t start = setting.rfind('.', equals) + 1;
    keys.insert(setting.substr(start, equals - start));
    whole.append(" ").append(setting);
    brief.append(" ").append(setting, start);
  }
  return keys.size() == settings.size() ? brief : whole;
}

struct Loaded {
  System system;
  /// Those that it was given, and has the keys for.
  Settings settings;
};

/// The settings that are for all systems yield to a system's own, and the swept ones come last.
Settings settings_for(const SystemSource& given, Settings general, const Settings& swept) {
  std::erase_if(general, [&](const std::string& setting) {
    return std::ranges::count(given.settings, key_of(setting), key_of) > 0;
  });
  std::ranges::copy(outermost_first(swept), std::back_inserter(general));
  return general;
}

/// A system that lacks a setting's key goes without that setting.
std::vector<Loaded> load_each(const std::vector<SystemSource>& sources, const Registry& registry,
                              const Settings& settings, const Settings& swept) {
  std::vector<Loaded> systems;
  std::map<std::string, std::vector<std::string>> left_out_of;
  // If no system has a key, the error to show is of the one that has the most of its path.
  std::map<std::string, KeyError> closest;
  for (const SystemSource& given : sources) {
    for (Settings kept = settings_for(given, settings, swept);;) {
      try {
        systems.push_back({system_from(given, registry, kept), kept});
        break;
      } catch (const KeyError& problem) {
        const auto cause = std::ranges::find_if(kept, [&](const std::string& setting) {
          return setting.starts_with(problem.path + '=') || setting.starts_with(problem.path + '.');
        });
        if (cause == kept.end()) throw;
        left_out_of[*cause].push_back(given.name.empty() ? given.source : given.name);
        KeyError& best = closest.try_emplace(*cause, problem).first->second;
        if (problem.path.size() >= best.path.size()) best = problem;
        if (left_out_of[*cause].size() >= sources.size()) throw KeyError(best);
        kept.erase(cause);
      }
    }
  }
  for (const auto& [setting, others] : left_out_of) {
    warn(fmt::format("the setting {} does not apply to {}", key_of(setting), listed(others)));
  }
  return systems;
}

/// Empty if the description is not whole under these settings.
std::optional<Loaded> try_to_load(const SystemSource& given, const Registry& registry,
                                  const Settings& settings) {
  const CallScope quiet = without_warnings();
  try {
    return Loaded{system_from(given, registry, settings), settings};
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

/// A sweep of `confidence` is meant for the systems that have a measure, and one of `neighbourhood`
/// for those that have a dynamic one. If there are any, the others are their baselines, and keep
/// going without it.
void restore_baselines(std::vector<Loaded>& systems, const std::vector<SystemSource>& sources,
                       const Registry& registry, const Settings& settings, Settings swept) {
  const auto erase_key = [&](std::string_view key) {
    return std::erase_if(swept, [&](const std::string& one) { return first_key_of(one) == key; }) >
           0;
  };
  const bool sweeps_measures = erase_key("confidence");
  if (!erase_key("neighbourhood") && !sweeps_measures) return;
  const auto is_swept = [&](const ComponentSpec& measure) {
    return sweeps_measures || (measure.component->confidence.flags & MOOT_STATIC) == 0;
  };
  std::vector<std::optional<Loaded>> baselines;
  for (const SystemSource& given : sources) {
    auto& baseline =
        baselines.emplace_back(try_to_load(given, registry, settings_for(given, settings, swept)));
    if (baseline && std::ranges::any_of(baseline->system.spec().measures, is_swept))
      baseline.reset();
  }
  if (std::ranges::all_of(baselines, &std::optional<Loaded>::has_value)) return;
  for (std::size_t s = 0; s < sources.size(); ++s) {
    if (baselines[s]) systems[s] = *baselines[s];
  }
}

/// The name that came with the source, or else the description's own, unless it has none or another
/// system has it too. Then the system is called as it was given.
std::vector<std::string> titles_of(const std::vector<Loaded>& systems,
                                   const std::vector<SystemSource>& sources) {
  const auto name_of = [](const Loaded& one) { return one.system.name(); };
  std::vector<std::string> titles;
  for (std::size_t s = 0; s < systems.size(); ++s) {
    const std::string name = name_of(systems[s]);
    const bool is_own = !name.empty() && systems[s].system.spec().has_own_name &&
                        std::ranges::count(systems, name, name_of) == 1 &&
                        std::ranges::count(sources, name, &SystemSource::source) == 0;
    titles.push_back(!sources[s].name.empty() ? sources[s].name
                     : is_own                 ? name
                                              : sources[s].source);
  }
  return titles;
}

/// The sweeps whose value alone can change system `s`. loaded[c] has the systems of combination c.
std::vector<std::size_t> sweeps_that_matter(const std::vector<Settings>& combinations,
                                            const std::vector<std::vector<Loaded>>& loaded,
                                            std::size_t s) {
  std::vector<std::size_t> sweeps;
  for (std::size_t sweep = 0; sweep < combinations[0].size(); ++sweep) {
    std::map<Settings, std::string> by_other_sweeps;
    bool matters = false;
    for (std::size_t c = 0; c < combinations.size() && !matters; ++c) {
      Settings others = combinations[c];
      others[sweep].clear();
      const std::string& json = loaded[c][s].system.json();
      matters = by_other_sweeps.try_emplace(others, json).first->second != json;
    }
    if (matters) sweeps.push_back(sweep);
  }
  return sweeps;
}

}  // namespace

SweptSystems sweep_systems(const std::vector<SystemSource>& sources, const Registry& registry,
                           const std::vector<std::string>& settings,
                           const std::vector<std::string>& sweeps) {
  const std::vector<Settings> combinations = combinations_of(sweeps);
  std::vector<std::vector<Loaded>> loaded;
  for (const Settings& swept : combinations) {
    loaded.push_back(load_each(sources, registry, settings, swept));
    restore_baselines(loaded.back(), sources, registry, settings, swept);
  }
  const std::vector<std::string> titles = titles_of(loaded[0], sources);

  SweptSystems named;
  for (std::size_t s = 0; s < sources.size(); ++s) {
    std::set<std::string_view> seen;
    const std::vector<std::size_t> telling = sweeps_that_matter(combinations, loaded, s);
    for (std::size_t c = 0; c < combinations.size(); ++c) {
      const auto& [system, its_settings] = loaded[c][s];
      if (!seen.insert(system.json()).second) continue;
      Settings shown;
      for (const std::size_t sweep : telling) shown.push_back(combinations[c][sweep]);
      named.systems.push_back(system);
      named.names.push_back(titles[s] + suffix_for(shown));
      named.sources.push_back(s);
      named.settings.push_back(its_settings);
    }
  }
  return named;
}

NamedSystems load_systems(const std::vector<std::string>& names, const Registry& registry,
                          const std::vector<std::string>& settings,
                          const std::vector<std::string>& sweeps) {
  std::vector<SystemSource> sources;
  sources.reserve(names.size());
  for (const std::string& name : names) sources.push_back({name});
  SweptSystems swept = sweep_systems(sources, registry, settings, sweeps);
  return {std::move(swept.systems), std::move(swept.names)};
}

}  // namespace moot
