// The keys of one entry of a team. Their forms have been checked against system_keys().
#include <cctype>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/config/config_files.hpp"
#include "core/config/resolver.hpp"
#include "core/config/system_keys.hpp"

namespace moot {
namespace {

RowRule row_rule(const Json& value) {
  using enum RowRule::Kind;
  if (value == "all") return {all};
  if (value == "bootstrap") return {bootstrap};
  if (value == "balanced") return {balanced};
  if (value.is_number()) return {at_most, value};
  if (value.contains("fraction")) return {fraction, value["fraction"]};
  if (value.contains("poisson")) return {poisson, value["poisson"]};
  return {per_class, value["per_class"]};
}

FeatureRule feature_rule(const Json& value) {
  using enum FeatureRule::Kind;
  if (value == "all") return {all};
  if (value == "sqrt") return {sqrt};
  if (value.is_number()) return {at_most, value};
  if (value.is_object()) return {fraction, value["fraction"]};
  return {named, 0, value};
}

SkipRule skip_rule(const Json& value) {
  if (value.is_boolean()) return {value};
  const auto limit = [&](const char* key) { return value.value(key, SIZE_MAX); };
  return {false,
          limit("rows"),
          limit("features"),
          limit("classes"),
          limit("cells"),
          limit("features_by_classes"),
          value.value("table", "") == "dense",
          value.value("table", "") == "text"};
}

std::string member_name_at(const JsonPlace& place) {
  std::string name = place.text();
  if (std::ranges::all_of(name, [](unsigned char letter) { return std::isdigit(letter) != 0; })) {
    place.expected("a name that is not empty, and could not pass for a member's number");
  }
  return name;
}

}  // namespace

/// The list is completed, so that a transform meets gaps only if it takes them, and so that a
/// classifier of prepared features gets nothing but finite numbers. For one that takes no sparse
/// columns, their directions are added as soon as no step is left that takes or gives any. What
/// uses labels comes last, so that the other steps can still be shared.
void Resolver::resolve_transforms(const JsonPlace& place, TeamEntry& made, Json& resolved) {
  const JsonPlace list = place.at("transforms");
  if (made.system)
    list.refuse("a system prepares its own columns; give its entries the transforms");
  if (made.reads_raw_columns()) {
    list.refuse(made.title() + " reads the columns as they are, so it takes no transforms");
  }
  constexpr std::uint32_t numeric = 1U << MOOT_NUMBER_COLUMN | 1U << MOOT_DATE_COLUMN;
  TransformList completed{place.path};
  resolved = Json::array();
  std::size_t dense_from = 0;
  for (std::size_t i = 0; i < list.value.size(); ++i) {
    ComponentSpec transform = component(list.at(i), MOOT_TRANSFORM, resolved[i]);
    const moot_transform& table = transform.component->transform;
    if ((table.types & numeric) != 0 && (table.flags & MOOT_TAKES_GAPS) == 0)
      add_default_steps(place, "gaps", completed);
    completed.steps.push_back({std::move(transform)});
    if ((table.types >> MOOT_SPARSE_COLUMN & 1) != 0 || (table.flags & MOOT_GIVES_SPARSE) != 0)
      dense_from = completed.steps.size();
  }
  if (made.input() == MOOT_PREPARED_INPUT) add_default_steps(place, "finish", completed);
  if (!made.takes_sparse() && has_default_list(made.reduction())) {
    std::vector<TransformStep>& steps = completed.steps;
    const std::size_t given = steps.size();
    add_default_steps(place, made.reduction(), completed);
    std::rotate(steps.begin() + dense_from, steps.begin() + given,
                steps.begin() + std::min(given + 1, steps.size()));
  }
  made.transforms = std::make_shared<TransformList>(std::move(completed));
  spec.transform_lists[place.path] = made.transforms;
}

/// The resolved description holds the nested one whole, so that a model depends on no other file.
System Resolver::nested_system(const JsonPlace& place, Json& resolved) {
  if (depth >= limits::nested_systems) {
    place.refuse(
        fmt::format("systems are nested deeper than the limit of {}; does one hold itself?",
                    limits::nested_systems));
  }
  Resolver nested{registry, defaults, directories, embedded, depth + 1};
  Json description = place.value;
  std::string name = "system";
  if (place.value.is_string()) {
    if (embedded != nullptr) place.refuse("its description is lost");
    const std::filesystem::path path = find_config(place.text(), directories, place.located(""));
    description = read_config(path, path);
    nested.directories = {path.parent_path()};
    name = path.stem();
  }
  if (embedded == nullptr && place.value.is_string())
    borrow_team(description, nested.directories, place.source);
  System system = std::move(nested).resolve({description, place.source, place.path}, name);
  spec.files.insert(system.spec().files.begin(), system.spec().files.end());
  used_defaults.merge_patch(Json::parse(system.spec().default_transforms));
  if (const std::string& own = system.spec().tune; !own.empty())
    nested_tune.update(Json::parse(own));
  resolved = Json::parse(system.json());
  return system;
}

RenewRule Resolver::renew_rule(const JsonPlace& place, Json& resolved) {
  if (!place.has("every") && !place.has("on"))
    place.refuse("needs 'every', a number of rows, or 'on', a detector");
  const Json& declaration = entry_keys()["properties"]["renew"]["anyOf"][1];
  const auto key = [&](const char* name) { return filled_in(place, declaration, name, resolved); };
  RenewRule rule;
  if (place.has("every")) rule.every = key("every");
  if (place.has("on")) rule.on = component(place.at("on"), MOOT_DETECTOR, resolved["on"]);
  rule.window = key("window");
  rule.replaces_worst = key("replace") == "worst";
  rule.if_wrong = key("if_wrong");
  rule.afresh = key("afresh");
  return rule;
}

TeamEntry Resolver::entry(const JsonPlace& place, Json& resolved) {
  TeamEntry made{.path = place.path};
  if (!place.value.contains("system")) {
    made.classifier = component(place.at("classifier"), MOOT_CLASSIFIER, resolved["classifier"]);
  } else if (place.value.contains("classifier")) {
    place.refuse("has both a 'classifier' and a 'system'; give one");
  } else {
    made.system = nested_system(place.at("system"), resolved["system"]);
  }
  const auto key = [&](const char* name) { return filled_in(place, entry_keys(), name, resolved); };
  made.count = key("count");
  made.rows = row_rule(key("rows"));
  made.features = feature_rule(key("features"));
  made.boost = key("boost");
  made.swap_labels = key("swap_labels");
  if (place.has("data")) {
    made.data = find_file(place.at("data"));
    key("data");
  }
  if (place.has("skip")) made.skip = skip_rule(key("skip"));
  if (place.has("repeats")) made.repeats = key("repeats");
  if (place.has("priority")) made.priority = key("priority");
  if (place.has("name")) resolved["name"] = made.name = member_name_at(place.at("name"));
  if (place.has("transforms")) resolve_transforms(place, made, resolved["transforms"]);
  if (!made.is_trained_here() && (made.boost || !made.data.empty())) {
    place.refuse(made.title() + " is trained elsewhere, so it takes no 'boost' or 'data'");
  }

  if (place.has("resample")) {
    const JsonPlace resample = place.at("resample");
    if (made.system)
      resample.refuse("a system prepares its own rows; give its entries the resampler");
    if (made.classifier.component->classifier.fit == nullptr)
      resample.refuse(made.title() + " is trained elsewhere, so it has no rows to resample");
    made.resample = component(resample, MOOT_RESAMPLER, resolved["resample"]);
  }

  const bool can_refit = made.trains_on_main_data() && made.input() != MOOT_CLAIMED_INPUT;
  if (place.has("renew")) {
    RenewRule rule = renew_rule(place.at("renew"), resolved["renew"]);
    // It is no error, so that another classifier can be tried in an entry that is renewed.
    if (can_refit) {
      made.renew = std::move(rule);
    } else if (embedded == nullptr) {
      warn(place.at("renew").located(made.title() +
                                     " is not trained on the stream's rows, so it is not renewed"));
    }
  }
  made.adapts = (place.has("adapt") ? key("adapt").get<bool>() : adapts) && can_refit;

  made.keep = place.has("keep") ? key("keep").get<bool>() : spec.validation.keep;
  // It is no error, so that another validation can be tried on a config that keeps copies.
  if (made.keep && spec.validation.kind != ValidationRule::Kind::folds && embedded == nullptr) {
    warn(
        place.at("keep").located(R"(there are no copies to keep without a validation of "folds")"));
  }
  made.keep = made.keep && spec.validation.kind == ValidationRule::Kind::folds &&
              made.trains_on_main_data();
  return made;
}

}  // namespace moot
