#include "core/config/tuned_settings.hpp"

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/config/settings.hpp"

namespace moot {
namespace {

/// {"confidence": {"k": [5]}}, which a setting of `tune.confidence.k` makes, has "confidence.k".
void add_tuned(const JsonPlace& place, const std::string& path, Json& settings) {
  if (place.value.is_object()) {
    for (const auto& item : place.value.items())
      add_tuned(place.at(item.key()), path.empty() ? item.key() : path + '.' + item.key(),
                settings);
  } else if (!place.value.is_null()) {
    if (!place.value.is_array() || place.value.empty())
      place.expected("a list of at least one value to try");
    if (lies_within(path, "tune") || path.find('=') != std::string::npos)
      place.refuse("is no setting that can be tuned");
    settings[path] = place.value;
  }
}

}  // namespace

Json tuned_settings(const JsonPlace& root) {
  Json settings = Json::object();
  if (!root.has("tune")) return settings;
  if (!root.value["tune"].is_object())
    root.at("tune").expected(R"(an object such as {"confidence.k": [5, 20, 80]})");
  add_tuned(root.at("tune"), "", settings);
  return settings;
}

std::vector<Json> tuned_combinations(const Json& settings, const std::string& source) {
  std::vector<Json> combinations(1, Json::object());
  for (const auto& [path, values] : settings.items()) {
    if (combinations.size() * values.size() > limits::combinations)
      fail("{}: tune: makes over the limit of {} combinations", source, limits::combinations);
    std::vector<Json> longer;
    for (const Json& so_far : combinations) {
      for (const Json& value : values) longer.emplace_back(so_far)[path] = Json::array({value});
    }
    combinations = std::move(longer);
  }
  return combinations;
}

std::vector<std::string> first_settings(const Json& settings) {
  std::vector<std::string> texts;
  for (const auto& [path, values] : settings.items())
    texts.push_back(path + '=' + dump_json(values[0]));
  return outermost_first(std::move(texts));
}

Json chosen_values(const std::string& tune) {
  Json values = Json::parse(tune);
  for (Json& list : values) list = Json(list.at(0));
  return values;
}

}  // namespace moot
