#include "study/synthetic/scenario.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "core/base/json.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "data/labels.hpp"

namespace moot {
namespace {

/// The first two and the last are those of Tomas (2008), sections 4.3 and 3.5.
std::string scenario_text(const std::string& name) {
  static const std::map<std::string, const char*> built_in = {
      {"stationary",
       R"({"classes": [{"prior": 0.7, "mean": [-1, 1]}, {"prior": 0.3, "mean": [1, 1]}]})"},
      {"slow", R"({"classes": [{"prior": 0.7, "mean": [-1, 1]},
          {"prior": 0.3, "mean": [1, 1], "path": [{"at": 1, "mean": [1, -3]}]}]})"},
      {"abrupt", R"({"classes": [{"prior": 0.7, "mean": [-1, 1]}, {"prior": 0.3, "mean": [1, 1],
          "path": [{"at": 0.5, "mean": [1, 1]}, {"at": 0.5, "mean": [-3, 1]}]}]})"},
      {"crossing",
       R"({"classes": [{"prior": 0.7, "mean": [1, 1], "path": [{"at": 1, "mean": [1, -4]}]},
          {"prior": 0.3, "mean": [-1, -1]}]})"}};
  if (built_in.contains(name)) return built_in.at(name);
  std::error_code failure;
  if (name == "-" || std::filesystem::exists(name, failure))
    return read_text_file(name, limits::json_bytes);
  std::vector<std::string> names;
  names.reserve(built_in.size());
  for (const auto& [known, text] : built_in) names.push_back(known);
  fail("{}: no such file or scenario; there are {}{}", name, listed(names),
       suggestion(name, names));
}

double number_within(const JsonPlace& place, double low, double high) {
  if (!place.value.is_number() || place.value < low || place.value > high) {
    place.expected(fmt::format("a number from {} to {}", low, high));
  }
  return place.value;
}

/// `features` is 0 until the first mean has set it.
std::vector<double> mean_at(const JsonPlace& place, std::size_t& features) {
  if (!place.value.is_array() || place.value.empty() ||
      (features != 0 && place.value.size() != features)) {
    place.expected(features == 0 ? "a list of numbers"
                                 : fmt::format("a list of {} numbers", features));
  }
  features = place.value.size();
  std::vector<double> mean;
  for (std::size_t j = 0; j < features; ++j) mean.push_back(number_within(place.at(j), -1e9, 1e9));
  return mean;
}

}  // namespace

Scenario::Scenario(const std::string& name_or_path) : name_(name_or_path) {
  const Json json = parse_json(scenario_text(name_), name_);
  const JsonPlace root{json, name_, ""};
  root.allow_keys({"classes", "deviation"});
  if (root.has("deviation")) start_.deviation = number_within(root.at("deviation"), 1e-9, 1e9);
  const JsonPlace classes = root.at("classes");
  if (!classes.value.is_array() || classes.value.size() < 2)
    classes.expected("a list of two or more");
  double total = 0;
  for (std::size_t k = 0; k < classes.value.size(); ++k) {
    const JsonPlace entry = classes.at(k);
    entry.allow_keys({"label", "prior", "mean", "path"});
    const std::string label = entry.has("label") ? entry.at("label").text() : std::to_string(k + 1);
    if (label.empty() || find_same_class(labels_, label) >= 0)
      entry.refuse("needs a label of its own");
    labels_.push_back(label);
    total += start_.priors.emplace_back(
        entry.has("prior") ? number_within(entry.at("prior"), 1e-9, 1e9) : 1);
    std::vector<Waypoint>& path = paths_.emplace_back();
    path.push_back({0, mean_at(entry.at("mean"), start_.features)});
    if (!entry.has("path")) continue;
    const JsonPlace stops = entry.at("path");
    if (!stops.value.is_array()) stops.expected(R"(a list of {"at": time, "mean": [...]})");
    for (std::size_t i = 0; i < stops.value.size(); ++i) {
      stops.at(i).allow_keys({"at", "mean"});
      path.push_back({number_within(stops.at(i).at("at"), path.back().time, 1),
                      mean_at(stops.at(i).at("mean"), start_.features)});
    }
  }
  for (double& prior : start_.priors) prior /= total;
}

Population Scenario::at(double time) const {
  Population now = start_;
  for (const std::vector<Waypoint>& path : paths_) {
    const auto next = std::ranges::lower_bound(path, time, {}, &Waypoint::time);
    const Waypoint& from = next == path.begin() ? *next : *(next - 1);
    const Waypoint& to = next == path.end() ? from : *next;
    const double share = &from == &to ? 0 : (time - from.time) / (to.time - from.time);
    for (std::size_t j = 0; j < now.features; ++j)
      now.means.push_back(std::lerp(from.mean[j], to.mean[j], share));
  }
  return now;
}

std::size_t Population::draw(Random& random, std::span<double> row) const {
  std::size_t label = 0;
  for (double left = random.uniform(); label + 1 < priors.size() && left >= priors[label];)
    left -= priors[label++];
  for (std::size_t j = 0; j < features; ++j)
    row[j] = means[label * features + j] + deviation * random.normal();
  return label;
}

double Population::log_joint(std::size_t label, std::span<const double> row) const {
  double squares = 0;
  for (std::size_t j = 0; j < features; ++j)
    squares += std::pow((row[j] - means[label * features + j]) / deviation, 2);
  return std::log(priors[label]) - squares / 2;
}

double Population::bayes_error() const {
  if (priors.size() == 2) {
    const double gap =
        std::sqrt(2 * (std::log(priors[0]) - log_joint(0, {&means[features], features})));
    if (!(gap > 0)) return std::min(priors[0], priors[1]);
    const double shift = std::log(priors[0] / priors[1]) / gap;
    const auto beyond = [](double z) { return std::erfc(z / std::numbers::sqrt2) / 2; };
    return priors[0] * beyond(gap / 2 + shift) + priors[1] * beyond(gap / 2 - shift);
  }
  constexpr std::size_t samples = 10'000;
  Random random(0);
  std::vector<double> row(features);
  std::vector<double> joint(priors.size());
  double error = 0;
  for (std::size_t i = 0; i < samples; ++i) {
    draw(random, row);
    for (std::size_t k = 0; k < joint.size(); ++k) joint[k] = log_joint(k, row);
    const double top = std::ranges::max(joint);
    double mass = 0;
    for (const double value : joint) mass += std::exp(value - top);
    error += (1 - 1 / mass) / samples;
  }
  return error;
}

}  // namespace moot
