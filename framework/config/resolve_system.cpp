// The keys of a system and of its team.
#include <cstdint>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "config/resolver.hpp"

namespace moot {
namespace {

constexpr std::size_t most_rows = UINT32_MAX;
constexpr std::size_t most_inner_folds = 1000;

double fraction_at(const JsonPlace& place, bool allow_one) {
  const double share = place.value.is_number() ? place.value.get<double>() : 0;
  if (share <= 0 || share > 1 || (share == 1 && !allow_one)) {
    place.expected(allow_one ? "a number > 0 and <= 1" : "a number > 0 and < 1");
  }
  return share;
}

RowRule row_rule(const JsonPlace& place) {
  using enum RowRule::Kind;
  if (place.value == "all") return {all};
  if (place.value == "bootstrap") return {bootstrap};
  if (place.is_integer()) return {at_most, static_cast<double>(place.integer(1, most_rows))};
  if (place.value.is_object()) place.allow_keys({"fraction", "per_class"});
  if (!place.value.is_object() || place.value.size() != 1) {
    place.expected(R"("all", "bootstrap", a count, {"fraction": f} or {"per_class": n})",
                   {"all", "bootstrap"});
  }
  if (place.value.contains("fraction")) return {fraction, fraction_at(place.at("fraction"), true)};
  return {per_class, static_cast<double>(place.at("per_class").integer(1, most_rows))};
}

FeatureRule feature_rule(const JsonPlace& place) {
  using enum FeatureRule::Kind;
  if (place.value == "all") return {all};
  if (place.value == "sqrt") return {sqrt};
  if (place.is_integer()) return {at_most, place.integer(1, most_rows)};
  if (!place.value.is_array() || place.value.empty()) {
    place.expected(R"("all", "sqrt", a count or a list of names)", {"all", "sqrt"});
  }
  FeatureRule rule{named};
  for (std::size_t i = 0; i < place.value.size(); ++i) rule.names.push_back(place.at(i).text());
  return rule;
}

ValidationRule validation_rule(const JsonPlace& place) {
  using enum ValidationRule::Kind;
  if (place.value == "training") return {training};
  if (place.value == "out_of_bag") return {out_of_bag};
  if (place.value.is_object()) place.allow_keys({"holdout", "folds"});
  if (!place.value.is_object() || place.value.size() != 1) {
    place.expected(R"("training", "out_of_bag", {"holdout": f} or {"folds": n})",
                   {"training", "out_of_bag"});
  }
  if (place.value.contains("holdout")) return {holdout, fraction_at(place.at("holdout"), false)};
  return {folds, static_cast<double>(place.at("folds").integer(2, most_inner_folds))};
}

/// Copies the key, or its default, to `resolved`, and gives its place there.
JsonPlace filled(const JsonPlace& object, const std::string& key, const Json& fallback,
                 Json& resolved) {
  resolved[key] = object.value.contains(key) ? object.value.at(key) : fallback;
  return {resolved[key], object.source, object.path_to(key)};
}

}  // namespace

TeamEntry Resolver::entry(const JsonPlace& place, Json& resolved) {
  place.allow_keys(
      {"classifier", "count", "rows", "features", "boost", "data", "swap_labels", "confidence"});
  TeamEntry made;
  made.classifier = component(place.at("classifier"), MOOT_CLASSIFIER, resolved["classifier"]);
  made.count = filled(place, "count", 1, resolved).integer(1, limits::members);
  made.rows = row_rule(filled(place, "rows", "all", resolved));
  made.features = feature_rule(filled(place, "features", "all", resolved));
  made.boost = filled(place, "boost", false, resolved).boolean();
  made.swap_labels = filled(place, "swap_labels", false, resolved).boolean();
  if (place.has("data")) made.data = find_file(filled(place, "data", nullptr, resolved));

  const Component& classifier = *made.classifier.component;
  if (classifier.classifier.fit == nullptr && (made.boost || !made.data.empty())) {
    place.refuse(classifier.title() + " is trained elsewhere, so it takes no 'boost' or 'data'");
  }
  return made;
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

void Resolver::check_fit_together(const JsonPlace& root) const {
  const Component& aggregator = *spec.aggregator.component;
  const JsonPlace place{root.value, root.source, "aggregator"};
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
    if (spec.validation.kind == ValidationRule::Kind::out_of_bag && member.data.empty() &&
        member.rows.kind == RowRule::Kind::all && member.classifier.component->classifier.fit) {
      root.at("validation")
          .refuse(fmt::format(R"({} trains on all rows, so none is out of its bag; give it "rows")",
                              member.classifier.path));
    }
  }
}

System Resolver::resolve(const Json& description, const std::string& source) && {
  const JsonPlace root{description, source, ""};
  root.allow_keys({"name", "team", "validation", "scale", "confidence", "aggregator", "$schema"});
  Json resolved = Json::object();
  spec.source = source;
  spec.name = filled(root, "name", std::filesystem::path(source).stem(), resolved).text();

  const JsonPlace team = root.at("team");
  if (!team.value.is_array() || team.value.empty()) team.expected("a list of at least one entry");
  std::size_t members = 0;
  for (std::size_t i = 0; i < team.value.size(); ++i) {
    spec.team.push_back(entry(team.at(i), resolved["team"][i]));
    members += spec.team.back().members();
    if (members > limits::members) {
      team.refuse(fmt::format("more than the limit of {} members", limits::members));
    }
    spec.team_key +=
        fmt::format("{} {} ", spec.team.back().data,
                    static_cast<const void*>(spec.team[i].classifier.component->source));
  }
  spec.validation = validation_rule(filled(root, "validation", "training", resolved));
  const JsonPlace scale = filled(root, "scale", "standard", resolved);
  spec.standardise = scale.value == "standard";
  if (!spec.standardise && scale.value != "none") {
    scale.expected(R"("standard" or "none")", {"standard", "none"});
  }
  spec.team_key += dump_json({resolved["team"], resolved["validation"], resolved["scale"]});
  for (const auto& [path, bytes] : spec.files) spec.team_key += bytes;

  resolve_measures(root, resolved);
  spec.aggregator = component(root.at("aggregator"), MOOT_AGGREGATOR, resolved["aggregator"]);
  check_fit_together(root);
  spec.json = dump_json(resolved);
  return System(std::make_shared<SystemSpec>(std::move(spec)));
}

}  // namespace moot
