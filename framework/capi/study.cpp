// Comparisons, assessments and their reports.
#include "studies/study.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "capi/boundary.hpp"

namespace moot::capi {
namespace {

Protocol protocol_of(const moot_protocol& given) {
  if (given.size < sizeof given) fail("moot_protocol.size must be sizeof(moot_protocol)");
  return {given.folds, given.repeats, given.seed, given.time_ordered != 0,
          given.test != nullptr ? &given.test->data : nullptr};
}

std::vector<System> systems_of(const moot_system* const* handles, std::size_t count) {
  if (count == 0) fail("a study needs at least one system");
  std::vector<System> systems;
  for (const moot_system* handle : std::span(handles, count)) systems.push_back(handle->system);
  return systems;
}

}  // namespace
}  // namespace moot::capi

using moot::capi::attempt;
using moot::capi::buffer_of;
using moot::capi::protocol_of;
using moot::capi::strings_of;
using moot::capi::systems_of;

moot_failure* moot_count_splits(const moot_dataset* data, const moot_protocol* protocol,
                                size_t* out) {
  return attempt([&] { *out = moot::count_splits(data->data, protocol_of(*protocol)); });
}

moot_failure* moot_score_splits(const moot_system* const* systems, size_t system_count,
                                const moot_dataset* data, const moot_protocol* protocol,
                                size_t first, size_t count, moot_buffer* out) {
  return attempt([&] {
    const std::vector<moot::System> all = systems_of(systems, system_count);
    std::vector<std::string> scores(count);
    moot::parallel_for(count, [&](std::size_t i) {
      scores[i] = moot::score_split(all, data->data, protocol_of(*protocol), first + i);
    });
    *out = moot::capi::list_buffer(scores);
  });
}

moot_failure* moot_comparison_json(const moot_system* const* systems, moot_texts names,
                                   const moot_texts* scores, size_t data_count, moot_buffer* out) {
  return attempt([&] {
    std::vector<std::vector<std::string>> lists;
    for (const moot_texts list : std::span(scores, data_count)) lists.push_back(strings_of(list));
    *out = buffer_of(
        moot::comparison_json(systems_of(systems, names.count), strings_of(names), lists));
  });
}

moot_failure* moot_assessment_json(const moot_system* const* systems, moot_texts names,
                                   const moot_dataset* const* data, const moot_protocol* protocols,
                                   size_t data_count, moot_buffer* out) {
  return attempt([&] {
    std::vector<moot::Trial> trials;
    for (std::size_t d = 0; d < data_count; ++d) {
      trials.push_back({&data[d]->data, protocol_of(protocols[d])});
    }
    *out = buffer_of(
        moot::assessment_json(systems_of(systems, names.count), strings_of(names), trials));
  });
}

moot_failure* moot_report_html(const char* json, moot_buffer* out) {
  return attempt([&] { *out = buffer_of(moot::report_html(json)); });
}
