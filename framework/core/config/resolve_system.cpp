// The keys of a system.
#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/config/resolver.hpp"
#include "core/config/system_keys.hpp"
#include "core/config/tuned_settings.hpp"
#include "moot/host/text.hpp"

namespace moot {
namespace {

ValidationRule validation_rule(const Json& value) {
  using enum ValidationRule::Kind;
  if (value == "training") return {training};
  if (value == "out_of_bag") return {out_of_bag};
  const bool is_holdout = value.contains("holdout");
  return {.kind = is_holdout ? holdout : folds,
          .amount = value[is_holdout ? "holdout" : "folds"],
          .keep = value.value("keep", false),
          .group_copies = value.value("group_copies", true),
          .known_groups = value.value("known_groups", 0.0),
          .most_rows = value.value("rows", SIZE_MAX)};
}

double seconds_of(const Json& limit, const JsonPlace& root) {
  if (limit.is_number()) return limit;
  const double seconds = seconds_in(limit.get<std::string>()).value_or(0);
  if (seconds == 0) root.at("time_limit").expected("a time above 0, such as 90s, 10m or 1h");
  return seconds;
}

bool asks_for_given_degrees(const ComponentSpec& spec) {
  const std::uint32_t flags = spec.component->confidence.flags | spec.component->aggregator.flags |
                              spec.component->neighbourhood.flags;
  return (flags & MOOT_NEEDS_GIVEN_DEGREES) != 0 ||
         std::ranges::any_of(spec.children, [](const auto& child) {
           return asks_for_given_degrees(*child.second);
         });
}

/// False if no fold copy of a member would be used, or if each would answer as the member does.
bool gains_from_folds(const SystemSpec& spec) {
  const bool learns_from_members =
      !spec.measures.empty() || spec.aggregator.component->aggregator.fit != nullptr;
  return spec.metric || std::ranges::any_of(spec.team, &TeamEntry::keep) ||
         (learns_from_members && spec.trains_on_main_data());
}

}  // namespace

Json filled_in(const JsonPlace& object, const Json& declaration, const std::string& key,
               Json& resolved) {
  return resolved[key] = object.value.contains(key) ? object.value[key]
                                                    : declaration["properties"][key]["default"];
}

void Resolver::add_default_steps(const JsonPlace& owner, const char* name, TransformList& list) {
  const JsonPlace steps =
      JsonPlace{defaults, owner.source, "default transforms"}.at(scale).at(name);
  if (!steps.value.is_array()) steps.expected("a list");
  Json filled = Json::array();
  for (std::size_t i = 0; i < steps.value.size(); ++i) {
    const JsonPlace given{steps.at(i).at("transform").value, owner.source,
                          owner.path_to("transforms")};
    list.steps.push_back({component(given, MOOT_TRANSFORM, filled[i]["transform"]),
                          steps.at(i).at("only_gaps").boolean()});
    filled[i]["only_gaps"] = list.steps.back().only_gaps;
  }
  used_defaults[scale][name] = std::move(filled);
}

bool Resolver::has_default_list(const char* name) const {
  return defaults.contains(scale) && defaults[scale].contains(name);
}

void Resolver::add_sparse_lists(const JsonPlace& root) {
  for (const char* name : {default_lists::dense, default_lists::directions, default_lists::sparse,
                           default_lists::online_sparse, default_lists::running_sparse}) {
    if (has_default_list(name)) add_default_list(root, name);
  }
}

void Resolver::add_default_list(const JsonPlace& root, const char* name) {
  TransformList list{name};
  add_default_steps(root, name, list);
  spec.transform_lists[name] = std::make_shared<TransformList>(std::move(list));
}

void Resolver::resolve_team(const JsonPlace& team, Json& resolved) {
  std::size_t members = 0;
  for (std::size_t i = 0; i < team.value.size(); ++i) {
    TeamEntry made = entry(team.at(i), resolved[i]);
    if (!made.name.empty() && std::ranges::count(spec.team, made.name, &TeamEntry::name) > 0) {
      team.at(i).at("name").refuse(fmt::format("'{}' is the name of another entry", made.name));
    }
    made.first_member = spec.members;
    spec.members += made.members();
    members += made.members() * (made.system ? made.system->spec().nested_members : 1);
    if (members > limits::members) {
      team.refuse(fmt::format("more than the limit of {} members", limits::members));
    }
    spec.team.push_back(std::move(made));
  }
  spec.nested_members = members;
}

void Resolver::resolve_measures(const JsonPlace& root, Json& resolved) {
  if (root.has("confidence")) {
    spec.measures.push_back(
        component(root.at("confidence"), MOOT_CONFIDENCE, resolved["confidence"]));
  }
  const JsonPlace team = root.at("team");
  std::optional<std::size_t> without;
  for (std::size_t i = 0; i < spec.team.size(); ++i) {
    if (team.at(i).has("confidence")) {
      spec.team[i].measure = spec.measures.size();
      spec.measures.push_back(component(team.at(i).at("confidence"), MOOT_CONFIDENCE,
                                        resolved["team"][i]["confidence"]));
    } else if (!root.has("confidence")) {
      without = i;
    }
  }
  if (without && !spec.measures.empty()) {
    team.at(*without).refuse(
        "has no confidence, though others have; set the system's 'confidence'");
  }
}

/// Without the key, a renewed member still needs the rows of its measure's own window.
void Resolver::resolve_window(const JsonPlace& root, Json& resolved) {
  constexpr std::size_t refits_per_window = 10;
  if (root.has("window")) {
    const std::size_t rows = filled_in(root, system_keys(), "window", resolved);
    if (!spec.needs_validation()) return;
    spec.window = rows;
    spec.window_step = (rows + refits_per_window - 1) / refits_per_window;
    return;
  }
  if (std::ranges::none_of(spec.team,
                           [](const TeamEntry& one) { return one.renew && one.renew->afresh; }))
    return;
  const auto window_of = [](const ComponentSpec& measure) -> std::size_t {
    const auto own = measure.values.find("window");
    const bool has_one = own != measure.values.end() && own->second.type == MOOT_INTEGER;
    return has_one ? static_cast<std::size_t>(std::max(0.0, own->second.number)) : 0;
  };
  // A refit would cut a measure that has no window down to those of the others.
  if (std::ranges::count(spec.measures, std::size_t{0}, window_of) > 0) return;
  for (const ComponentSpec& measure : spec.measures)
    spec.window = std::max(spec.window, window_of(measure));
}

/// A nested system hands its settings up, so that one search chooses them all.
void Resolver::resolve_tune(const JsonPlace& root, Json& resolved) {
  Json all = std::move(nested_tune);
  const Json own = tuned_settings(root);
  for (const auto& [path, values] : own.items()) all[root.path_to(path)] = values;
  if (!chosen.is_null()) all = chosen;
  if (all.empty()) return;
  spec.tune = dump_json(all);
  if (depth == 0) resolved["tune"] = std::move(all);
}

void Resolver::check_fit_together(const JsonPlace& root) const {
  const Component& aggregator = *spec.aggregator.component;
  const JsonPlace place = root.at("aggregator");
  if ((aggregator.aggregator.flags & MOOT_NEEDS_CONFIDENCE) != 0 && spec.measures.empty()) {
    place.refuse(aggregator.title() + " needs a 'confidence' measure");
  }
  for (const TeamEntry& member : spec.team) {
    if ((aggregator.aggregator.flags & MOOT_NEEDS_STATIC_CONFIDENCE) != 0 &&
        !spec.measures.empty()) {
      const Component& measure = *spec.measures[member.measure].component;
      if ((measure.confidence.flags & MOOT_STATIC) == 0) {
        place.refuse(fmt::format("{} needs a static measure, but {} is dynamic", aggregator.title(),
                                 measure.title()));
      }
    }
    if (spec.validation.kind == ValidationRule::Kind::out_of_bag &&
        member.rows.kind == RowRule::Kind::all && member.trains_on_main_data()) {
      root.at("validation")
          .refuse(fmt::format(R"({} trains on all rows, so none is out of its bag; give it "rows")",
                              member.path));
    }
  }
}

/// Two components may have one name in two registries, so their addresses count too.
void Resolver::describe_team(const Json& resolved) {
  spec.team_key = dump_json({resolved["team"], resolved["scale"], spec.sample, adapts});
  for (const auto& [path, bytes] : spec.files) spec.team_key += bytes;
  each_entry(spec, [&](const TeamEntry& member) { spec.team_key += member.data + ' '; });
  each_component(spec, [&](const ComponentSpec& part) {
    spec.team_key += fmt::format("{} ", static_cast<const void*>(part.component->source));
  });
}

System Resolver::live_system(const JsonPlace& place, Json& resolved) {
  Resolver live{registry, defaults, directories, embedded, depth + 1, spec};
  live.scale = scale;
  live.adapts = true;
  SystemSpec& made = live.spec;
  // The fitted system looks after its own members.
  for (TeamEntry& entry : made.team) {
    entry.renew.reset();
    entry.adapts = false;
    entry.data.clear();
  }
  made.fitted_members = made.members++;
  made.team.push_back({.path = place.path,
                       .name = "fitted system",
                       .system = System(std::make_shared<SystemSpec>(spec)),
                       .first_member = made.fitted_members});
  made.validation = {};
  made.metric.reset();
  made.sample = SIZE_MAX;
  made.measures.clear();
  made.neighbourhood = {};
  made.window = made.window_step = 0;
  if (place.has("team")) live.resolve_team(place.at("team"), resolved["team"] = Json::array());
  for (const TeamEntry& entry : std::span(made.team).subspan(spec.team.size() + 1)) {
    if (!entry.trains_on_main_data() || entry.input() == MOOT_CLAIMED_INPUT)
      place.at("team").refuse(entry.title() + " cannot be fitted on the rows of a stream");
  }
  live.add_default_list(place, default_lists::running);
  const JsonPlace aggregator = place.at("aggregator");
  made.aggregator = live.component(aggregator, MOOT_AGGREGATOR, resolved["aggregator"]);
  if (made.aggregator.component->online_aggregator.size == 0)
    aggregator.refuse(made.aggregator.component->title() + " does not learn online");
  live.check_fit_together(place);
  made.normalise = true;
  made.keeps_given_degrees = asks_for_given_degrees(made.aggregator);
  spec.files = made.files;
  used_defaults.merge_patch(live.used_defaults);
  return System(std::make_shared<SystemSpec>(std::move(made)));
}

System Resolver::resolve(const JsonPlace& root, const std::string& default_name) && {
  check_keys(root, system_keys());
  Json resolved = Json::object();
  spec.source = root.source;
  resolved["name"] = spec.name = root.value.value("name", default_name);
  spec.has_own_name = root.has("name");
  resolved["team"] = Json::array();
  const auto key = [&](const char* name) { return filled_in(root, system_keys(), name, resolved); };
  spec.validation = validation_rule(key("validation"));
  scale = key("scale");
  add_default_list(root, default_lists::plain);
  add_default_list(root, default_lists::wide);
  spec.normalise = key("normalise");
  if (root.has("sample")) spec.sample = key("sample");
  if (root.has("time_limit")) spec.time_limit = seconds_of(key("time_limit"), root);
  if (root.has("metric")) spec.metric = metric_named(key("metric").get<std::string>()).metric;
  if (root.has("drop_unweighted")) spec.drops_unweighted = key("drop_unweighted");
  if (root.has("adapt")) adapts = key("adapt");
  resolve_team(root.at("team"), resolved["team"]);
  if (std::ranges::any_of(spec.team, &TeamEntry::adapts))
    add_default_list(root, default_lists::running);
  add_sparse_lists(root);
  describe_team(resolved);
  resolve_tune(root, resolved);
  if (spec.metric && spec.validation.kind != ValidationRule::Kind::folds && spec.tune.empty() &&
      (depth == 0 || embedded == nullptr))
    root.at("metric").refuse(
        R"(members are ranked out of fold, so it needs a validation of "folds")");

  if (root.has("neighbourhood")) {
    Json& filled = resolved["neighbourhood"];
    spec.neighbourhood = component(root.at("neighbourhood"), MOOT_NEIGHBOURHOOD, filled);
    spec.neighbourhood_key = fmt::format(
        "{} {}", dump_json(filled), static_cast<const void*>(spec.neighbourhood.component->source));
    for (const auto& [name, value] : spec.neighbourhood.values)
      spec.neighbourhood_key += value.text;
  }
  resolve_measures(root, resolved);
  spec.aggregator = component(root.at("aggregator"), MOOT_AGGREGATOR, resolved["aggregator"]);
  if (!root.has("validation") && !gains_from_folds(spec))
    spec.validation = validation_rule(resolved["validation"] = "training");
  spec.team_key += dump_json(resolved["validation"]);
  check_fit_together(root);
  if (root.has("decision")) resolve_decision(root.at("decision"), resolved["decision"]);
  if (root.has("monotone")) resolve_monotone(root, resolved);
  resolve_window(root, resolved);
  if (root.has("drift")) spec.drift = component(root.at("drift"), MOOT_DETECTOR, resolved["drift"]);
  spec.keeps_given_degrees =
      !spec.normalise ||
      (spec.neighbourhood.component && asks_for_given_degrees(spec.neighbourhood)) ||
      asks_for_given_degrees(spec.aggregator) ||
      std::ranges::any_of(spec.measures, asks_for_given_degrees);
  spec.team_key += spec.keeps_given_degrees ? "given" : "";
  // As a member of another, it leaves the learning to that one. No online aggregator is monotone.
  if (root.has("live") && depth == 0 && spec.monotone.empty())
    spec.live = live_system(root.at("live"), resolved["live"]);
  spec.json = dump_json(resolved);
  spec.default_transforms = dump_json(used_defaults);
  return System(std::make_shared<SystemSpec>(std::move(spec)));
}

}  // namespace moot
