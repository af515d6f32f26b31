// Comparisons, assessments, simulations and their reports.
#include "moot/host/study.hpp"

#include <map>
#include <set>

#include "core/base/fail.hpp"
#include "fronts/capi/boundary.hpp"
#include "moot/host/drift.hpp"
#include "moot/host/evaluate.hpp"
#include "moot/host/report.hpp"

namespace moot::capi {
namespace {

Judging judging_of(const moot_judging* from) {
  if (from == nullptr) return {};
  const auto given = copy_sized<moot_judging>(from);
  const auto text = [](const char* letters) { return letters != nullptr ? letters : ""; };
  Judging judging{text(given.metric),     text(given.loss),
                  text(given.control),    given.rope != 0 ? given.rope : Judging().rope,
                  given.predictions != 0, given.importances != 0,
                  strings_of(given.by),   given.importances != 0};
  for (std::size_t i = 0; i < judging.by.size() && given.by_cells != nullptr; ++i) {
    Column& column = judging.further_columns.emplace_back(
        Column{.name = judging.by[i], .type = ColumnType::text, .is_untyped = true});
    std::map<std::string, std::size_t> codes;
    for (const std::string& cell : strings_of(given.by_cells[i])) {
      const auto [code, is_new] = codes.try_emplace(cell, codes.size());
      if (is_new) column.levels.push_back(cell);
      column.values.push_back(code->second);
    }
  }
  return judging;
}

Dataset truth_of(const moot_truth* from, std::size_t rows) {
  require_size(from->size, offsetof(moot_truth, row_weights), "moot_truth");
  const auto given = copy_sized<moot_truth>(from);
  Dataset truth{.source = given.source,
                .classes = strings_of(given.classes),
                .labels = {given.labels, given.labels + rows},
                .positive = given.positive != nullptr ? given.positive : ""};
  if (given.row_weights != nullptr)
    truth.weights.assign(given.row_weights, given.row_weights + rows);
  for (const std::size_t label : truth.labels) {
    if (label >= truth.classes.size()) fail<WrongCall>("{}: a row has no class", truth.source);
  }
  return truth;
}

/// A field that the caller's struct lacks keeps its default.
Experiment experiment_of(const moot_dataset* data, const moot_protocol* given) {
  require_size(given->size, offsetof(moot_protocol, repeats), "moot_protocol");
  const auto whole = copy_sized<moot_protocol>(given);
  Protocol protocol{.folds = whole.folds,
                    .seed = whole.seed,
                    .time_ordered = whole.time_ordered != 0,
                    .test = whole.test != nullptr ? &whole.test->data : nullptr,
                    .holdout = whole.holdout,
                    .judging = judging_of(whole.judging)};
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
using moot::capi::judging_of;
using moot::capi::named_systems;
using moot::capi::rows_for;
using moot::capi::truth_of;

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

moot_failure* moot_evaluation_json(const moot_model* const* models, moot_texts names,
                                   const moot_rows* const* rows, const moot_truth* truth,
                                   const moot_judging* judging, moot_buffer* out) {
  return attempt([&] {
    // Each is locked once, though it may be given twice.
    std::map<const moot_model*, std::shared_lock<moot::capi::ObjectMutex>> locks;
    for (const moot_model* model : std::set(models, models + names.count))
      locks.emplace(model, model->mutex);
    std::vector<moot::ModelOnRows> given;
    for (std::size_t m = 0; m < names.count; ++m)
      given.push_back({names.items[m], &models[m]->model, rows_for(models[m]->model, *rows[m])});
    const moot::Dataset labels = truth_of(truth, given.empty() ? 0 : given[0].rows.count);
    *out = buffer_of(moot::evaluate(given, labels, judging_of(judging)));
  });
}

moot_failure* moot_importance_json(const moot_model* model, const moot_rows* rows,
                                   const moot_truth* truth, const moot_judging* judging,
                                   size_t repeats, size_t most_rows, uint64_t seed,
                                   moot_buffer* out) {
  return moot::capi::reading(model, [&](const moot::Model& held) {
    const moot::Judging given = judging_of(judging);
    moot::ImportanceOptions options{
        .loss = given.loss, .repeats = repeats, .rows = most_rows, .seed = seed};
    options.metric = given.metric;
    *out =
        buffer_of(moot::permutation_importance({held.system().name(), &held, rows_for(held, *rows)},
                                               truth_of(truth, rows->count), options));
  });
}

moot_failure* moot_drift_json(const moot_model* model, const moot_rows* rows, const char* source,
                              moot_buffer* out) {
  return moot::capi::reading(model, [&](const moot::Model& held) {
    *out = buffer_of(
        moot::measure_drift({held.system().name(), &held, rows_for(held, *rows)}, source));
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

moot_failure* moot_report_latex(const char* json, moot_buffer* out) {
  return attempt([&] { *out = buffer_of(moot::render_report(json, moot::ReportFormat::latex)); });
}

moot_failure* moot_report_figures(const char* json, const char* directory) {
  return attempt([&] { moot::write_figures(json, directory); });
}
