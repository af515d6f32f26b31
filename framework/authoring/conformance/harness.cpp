#include "authoring/conformance/harness.hpp"

#include "authoring/conformance/answers.hpp"
#include "core/base/fail.hpp"

namespace moot::conformance {
namespace {

struct SystemOutline {
  const char* description;
  /// The place in the system where the checked component goes.
  const char* place;
};

SystemOutline outline_for(const Component& subject) {
  if (subject.abi.kind == MOOT_CLASSIFIER) {
    return {R"("team": [{}], "aggregator": "check.mean")", "team.0.classifier"};
  }
  if (subject.abi.kind == MOOT_TRANSFORM) {
    return {
        R"("team": [{"classifier": "check.member", "transforms": []}], "aggregator": "check.mean")",
        "team.0.transforms.0"};
  }
  if (subject.abi.kind == MOOT_RESAMPLER) {
    return {R"("team": [{"classifier": "check.member"}], "aggregator": "check.mean")",
            "team.0.resample"};
  }
  if (subject.abi.kind == MOOT_NEIGHBOURHOOD)
    return {R"("confidence": "check.local", "aggregator": "check.mean")", "neighbourhood"};
  if (subject.abi.kind == MOOT_CONFIDENCE) return {R"("aggregator": "check.mean")", "confidence"};
  if (subject.abi.kind == MOOT_DETECTOR) return {R"("aggregator": "check.mean")", "drift"};
  if (subject.abi.kind == MOOT_UPDATER) {
    return {R"("aggregator": "check.driver")", "aggregator.updater"};
  }
  const bool fixed = (subject.aggregator.flags & MOOT_NEEDS_STATIC_CONFIDENCE) != 0;
  return {fixed ? R"("confidence": "check.static")" : R"("confidence": "check.dynamic")",
          "aggregator"};
}

}  // namespace

System Harness::system(const Settings& changes) const {
  const auto [description, place] = outline_for(subject);
  Settings settings{fmt::format(R"({}.type="{}")", place, subject.name)};
  if (!is(MOOT_CLASSIFIER) && !is(MOOT_TRANSFORM) && !is(MOOT_RESAMPLER)) {
    settings.emplace_back(R"(team=[{"classifier": "check.member", "count": 5, "features": 2}])");
  }
  for (const std::string& parameter : parameters) settings.push_back(place + ('.' + parameter));
  settings.insert(settings.end(), changes.begin(), changes.end());
  return System::parse(fmt::format("{{{}}}", description), registry, settings);
}

Model Harness::fit(const Dataset& data, const Settings& changes) const {
  return Model::fit(system(changes), data, {.seed = seed});
}

Model Harness::seasoned() const {
  Model model = fit(sample.training);
  play(model, sample.query, 30);
  return model;
}

std::string cause_of(const std::exception& problem) {
  std::string_view message = problem.what();
  // A child's message comes inside its parent's.
  while (message.starts_with("config: ") || message.starts_with("model: ")) {
    const std::size_t title_end = message.find("': ");
    message.remove_prefix(title_end != std::string::npos ? title_end + 3 : message.find(' ') + 1);
  }
  return std::string(message);
}

}  // namespace moot::conformance
