// Sweeps, and whole studies.
#include "moot/host/study_run.hpp"

#include "core/base/json.hpp"
#include "core/config/system_source.hpp"
#include "fronts/capi/boundary.hpp"

using moot::capi::attempt;
using moot::capi::buffer_of;
using moot::capi::list_buffer;
using moot::capi::strings_of;

struct moot_study {
  moot::StudyRun run;
};

moot_failure* moot_sweep_json(const moot_registry* registry, moot_texts systems,
                              const moot_texts* settings, moot_texts names, moot_texts sweeps,
                              moot_buffer* out) {
  return attempt([&] {
    if (systems.count == 0 || names.count != systems.count)
      throw moot::WrongCall("a sweep needs at least one system, and a name for each");
    std::vector<moot::SystemSource> sources;
    for (const std::string& given : strings_of(systems)) {
      const bool is_json = given.starts_with('{');
      sources.push_back({is_json ? "config" : given, is_json ? given : "",
                         strings_of(settings[sources.size()]), names.items[sources.size()]});
    }
    const moot::SweptSystems swept =
        moot::sweep_systems(sources, registry->registry, {}, strings_of(sweeps));
    moot::Json plans;
    for (std::size_t s = 0; s < swept.names.size(); ++s)
      plans.push_back({{"source", swept.sources[s]},
                       {"name", swept.names[s]},
                       {"settings", swept.settings[s]}});
    *out = buffer_of(moot::dump_json(plans));
  });
}

moot_failure* moot_study_open(const moot_registry* registry, const char* path, const char* output,
                              const char* data_dir, const char* json,
                              const char* components_version, moot_study** out) {
  return attempt([&] {
    *out = new moot_study{{path, registry->registry, {output, data_dir, json, components_version}}};
  });
}

moot_failure* moot_study_pending(moot_study* study, moot_buffer* out) {
  return attempt([&] {
    std::vector<std::string> numbers;
    for (const std::size_t task : study->run.pending()) numbers.push_back(std::to_string(task));
    *out = list_buffer(numbers);
  });
}

moot_failure* moot_study_run_task(const moot_study* study, size_t task, moot_buffer* out) {
  return attempt([&] { *out = buffer_of(study->run.run_task(task)); });
}

moot_failure* moot_study_keep(moot_study* study, size_t task, const char* result) {
  return attempt([&] { study->run.keep(task, result); });
}

moot_failure* moot_study_finish(moot_study* study, moot_buffer* out) {
  return attempt([&] {
    const moot::StudyOutcome outcome = study->run.finish();
    std::vector<std::string> items;
    for (std::size_t p = 0; p < outcome.names.size(); ++p)
      items.insert(items.end(), {outcome.names[p], outcome.results[p]});
    *out = list_buffer(items);
  });
}

void moot_study_free(moot_study* study) { delete study; }
