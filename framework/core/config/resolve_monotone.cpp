// The key `monotone`. A system keeps it if each member does, and the aggregator follows its
// members.
#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "core/config/resolver.hpp"

namespace moot {
namespace {

bool keeps_monotone(const TeamEntry& entry) {
  return !entry.system && !entry.swap_labels && entry.input() == MOOT_TYPED_INPUT &&
         (entry.classifier.component->classifier.flags & MOOT_KEEPS_MONOTONE) != 0;
}

}  // namespace

void Resolver::resolve_monotone(const JsonPlace& root, Json& resolved) {
  const JsonPlace place = root.at("monotone");
  resolved["monotone"] = place.value;
  for (const auto& [column, sign] : place.value.items()) {
    if (sign != 0) spec.monotone[column] = sign;
  }
  if (spec.monotone.empty()) return;
  if (depth > 0) place.refuse("cannot hold for one member alone; give it to the outermost system");
  spec.team_key += dump_json(place.value) + spec.decision.positive;

  std::vector<std::string> left_out;
  for (TeamEntry& entry : spec.team) {
    if (keeps_monotone(entry)) continue;
    entry.skip.always = true;
    entry.renew.reset();
    left_out.push_back(entry.name.empty() ? entry.title() : entry.name);
  }
  if (left_out.size() == spec.team.size())
    place.refuse("no member of the team can keep it; the classifier 'gbdt' can");
  const Component& aggregator = *spec.aggregator.component;
  if ((aggregator.aggregator.flags & MOOT_KEEPS_MONOTONE) == 0)
    place.refuse(aggregator.title() + " cannot keep it; 'mean' and 'logistic' can");
  // Such an aggregator reads no confidence that could change with the row.
  const auto is_static = [](const ComponentSpec& measure) {
    return (measure.component->confidence.flags & MOOT_STATIC) != 0;
  };
  if (!std::ranges::all_of(spec.measures, is_static)) {
    spec.measures.clear();
    left_out.insert(left_out.begin(), "the 'confidence'");
  }
  if (root.has("live")) left_out.insert(left_out.begin(), "all of 'live'");
  if (!left_out.empty() && embedded == nullptr)
    warn(place.located("leaves out what cannot keep it: " + listed(left_out)));
}

}  // namespace moot
