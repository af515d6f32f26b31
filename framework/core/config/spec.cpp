#include "core/config/spec.hpp"

#include <fmt/format.h>

namespace moot {

void visit_with_children(const ComponentSpec& spec,
                         const std::function<void(const ComponentSpec&)>& visit) {
  if (!spec.component) return;
  visit(spec);
  for (const auto& [name, child] : spec.children) visit_with_children(*child, visit);
}

std::size_t TransformList::shareable() const {
  const auto learns_online = [](const TransformStep& step) {
    return step.transform.component->online_transform.size != 0;
  };
  const auto uses_labels = [](const TransformStep& step) {
    return (step.transform.component->transform.flags & MOOT_USES_LABELS) != 0;
  };
  // One that learns may need the texts of new categories, which a shared frame does not have.
  if (std::ranges::any_of(steps, learns_online)) return 0;
  return std::ranges::find_if(steps, uses_labels) - steps.begin();
}

std::uint32_t TeamEntry::input() const {
  return system ? std::uint32_t{MOOT_RAW_INPUT} : classifier.component->classifier.input;
}

std::string TeamEntry::title() const {
  return system ? fmt::format("the system '{}'", system->name()) : classifier.component->title();
}

bool TeamEntry::needs_spellings() const {
  if (system) return system->needs_spellings();
  return input() == MOOT_RAW_INPUT &&
         (classifier.component->classifier.flags & MOOT_NEEDS_SPELLINGS) != 0;
}

bool TeamEntry::takes_sparse() const {
  return system || (classifier.component->classifier.flags & MOOT_TAKES_SPARSE) != 0;
}

const char* TeamEntry::reduction() const {
  return classifier.component->classifier.fit != nullptr ? default_lists::dense
                                                         : default_lists::directions;
}

bool System::needs_spellings() const {
  return std::ranges::any_of(spec().team, &TeamEntry::needs_spellings) ||
         std::ranges::any_of(spec().candidates, &System::needs_spellings);
}

bool TeamEntry::is_trained_here() const {
  return system || classifier.component->classifier.fit != nullptr ||
         (transforms && transforms->shareable() < transforms->steps.size());
}

const TeamEntry& SystemSpec::entry_of(std::size_t member) const {
  return *(std::ranges::upper_bound(team, member, {}, &TeamEntry::first_member) - 1);
}

bool SystemSpec::trains_on_main_data() const {
  return std::ranges::any_of(team, [](const TeamEntry& entry) {
    return entry.trains_on_main_data() &&
           (!entry.system || entry.system->spec().trains_on_main_data());
  });
}

bool SystemSpec::may_refit() const {
  return std::ranges::any_of(team,
                             [](const TeamEntry& entry) { return entry.renew || entry.adapts; });
}

void each_entry(const SystemSpec& system, const std::function<void(const TeamEntry&)>& visit) {
  for (const TeamEntry& entry : system.team) {
    visit(entry);
    if (entry.system) each_entry(entry.system->spec(), visit);
  }
  for (const System& candidate : system.candidates) each_entry(candidate.spec(), visit);
}

void each_component(const SystemSpec& system,
                    const std::function<void(const ComponentSpec&)>& visit) {
  for (const TeamEntry& entry : system.team) {
    if (entry.system) each_component(entry.system->spec(), visit);
    visit_with_children(entry.classifier, visit);
    visit_with_children(entry.resample, visit);
    if (entry.renew) visit_with_children(entry.renew->on, visit);
  }
  for (const auto& [name, list] : system.transform_lists) {
    for (const TransformStep& step : list->steps) visit_with_children(step.transform, visit);
  }
  for (const ComponentSpec& measure : system.measures) visit_with_children(measure, visit);
  visit_with_children(system.aggregator, visit);
  visit_with_children(system.neighbourhood, visit);
  visit_with_children(system.drift, visit);
  for (const System& candidate : system.candidates) each_component(candidate.spec(), visit);
  if (system.live) each_component(system.live->spec(), visit);
}

}  // namespace moot
