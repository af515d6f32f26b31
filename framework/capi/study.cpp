// Comparisons, assessments, simulations and their reports.
#include "moot/host/study.hpp"

#include "base/fail.hpp"
#include "capi/boundary.hpp"
#include "moot/host/report.hpp"

namespace moot::capi {
namespace {

/// A field that the caller's struct lacks keeps its default.
Experiment experiment_of(const moot_dataset* data, const moot_protocol* given) {
  require_size(given->size, offsetof(moot_protocol, repeats), "moot_protocol");
  const auto whole = copy_sized<moot_protocol>(given);
  Protocol protocol{.folds = whole.folds,
                    .seed = whole.seed,
                    .time_ordered = whole.time_ordered != 0,
                    .test = whole.test != nullptr ? &whole.test->data : nullptr};
  if (MOOT_HAS(moot_protocol, given, repeats)) protocol.repeats = whole.repeats;
  return {&data->data, protocol};
}

std::vector<System> systems_of(const moot_system* const* handles, std::size_t count) {
  if (count == 0) fail<WrongCall>("a study needs at least one system");
  std::vector<System> systems;
  for (const moot_system* handle : std::span(handles, count)) systems.push_back(handle->system);
  return systems;
}

NamedSystems named_systems(const moot_system* const* handles, moot_texts names) {
  return {systems_of(handles, names.count), strings_of(names)};
}

}  // namespace
}  // namespace moot::capi

using moot::capi::attempt;
using moot::capi::buffer_of;
using moot::capi::experiment_of;
using moot::capi::named_systems;

moot_failure* moot_count_splits(const moot_dataset* data, const moot_protocol* protocol,
                                size_t* out) {
  return attempt([&] { *out = moot::count_splits(experiment_of(data, protocol)); });
}

moot_failure* moot_score_splits(const moot_system* const* systems, size_t system_count,
                                const moot_dataset* data, const moot_protocol* protocol,
                                size_t first, size_t count, moot_buffer* out) {
  return attempt([&] {
    *out = moot::capi::list_buffer(moot::score_splits(moot::capi::systems_of(systems, system_count),
                                                      experiment_of(data, protocol), first, count));
  });
}

moot_failure* moot_comparison_json(const moot_system* const* systems, moot_texts names,
                                   const moot_texts* scores, size_t data_count, moot_buffer* out) {
  return attempt([&] {
    std::vector<std::vector<std::string>> lists;
    for (const moot_texts list : std::span(scores, data_count))
      lists.push_back(moot::capi::strings_of(list));
    *out = buffer_of(moot::combine_scores(named_systems(systems, names), lists));
  });
}

moot_failure* moot_assessment_json(const moot_system* const* systems, moot_texts names,
                                   const moot_dataset* const* data, const moot_protocol* protocols,
                                   size_t data_count, moot_buffer* out) {
  return attempt([&] {
    std::vector<moot::Experiment> experiments;
    for (std::size_t d = 0; d < data_count; ++d) {
      // The items of the array are as long as the caller's release made them.
      const char* item = reinterpret_cast<const char*>(protocols) + d * protocols->size;
      experiments.push_back(experiment_of(data[d], reinterpret_cast<const moot_protocol*>(item)));
    }
    *out = buffer_of(moot::run_assessment(named_systems(systems, names), experiments));
  });
}

moot_failure* moot_simulation_json(const moot_system* const* systems, moot_texts names,
                                   const moot_simulation* plan, moot_buffer* out) {
  return attempt([&] {
    moot::capi::require_size(plan->size, offsetof(moot_simulation, seed), "moot_simulation");
    const auto given = moot::copy_sized<moot_simulation>(plan);
    *out = buffer_of(moot::run_simulation(
        named_systems(systems, names),
        {given.scenario, given.steps, given.runs, given.training_rows, given.seed}));
  });
}

moot_failure* moot_report_html(const char* json, moot_buffer* out) {
  return attempt([&] { *out = buffer_of(moot::render_report(json, moot::ReportFormat::html)); });
}
