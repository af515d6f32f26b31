#include "system/team/claims.hpp"

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/labels.hpp"
#include "system/runtime/instance.hpp"

namespace moot {

Claims find_claims(const SystemSpec& system, const Dataset& data) {
  Claims claims;
  for (const TeamEntry& entry : system.team) {
    std::vector<std::size_t>& claimed = claims.by_entry.emplace_back();
    if (entry.system) {
      const Claims nested = find_claims(entry.system->spec(), data);
      claimed.assign(nested.columns.begin(), nested.columns.end());
      claims.columns.insert(claimed.begin(), claimed.end());
      claims.classes.insert(claims.classes.end(), nested.classes.begin(), nested.classes.end());
      continue;
    }
    const moot_classifier& table = entry.classifier.component->classifier;
    if (table.input != MOOT_CLAIMED_INPUT) continue;
    const Instance probe(entry.classifier, InstanceSetup{&system}, 0);
    std::vector<std::string> names;
    std::vector<std::string> named;
    for (std::size_t c = 0; c < data.columns.size(); ++c) {
      const Column& column = data.columns[c];
      if (column.values.size() != data.rows()) continue;
      names.push_back(column.name);
      const char* label = nullptr;
      if (table.claim(probe.self(), column.name.c_str(), &label) == 0) continue;
      claimed.push_back(c);
      claims.columns.insert(c);
      if (label != nullptr) named.emplace_back(label);
    }
    const auto known = [&](const std::string& label) {
      return find_class(data.classes, label) >= 0;
    };
    if (!named.empty() && !data.classes.empty() && std::ranges::none_of(named, known)) {
      probe.refuse(fmt::format("its columns name the classes {}, but {} has {}", listed(named),
                               data.source, listed(data.classes)));
    }
    claims.classes.insert(claims.classes.end(), named.begin(), named.end());
    if (claimed.empty()) {
      probe.refuse(fmt::format("{} has none of its columns, only {}", data.source, listed(names)));
    }
  }
  return claims;
}

}  // namespace moot
