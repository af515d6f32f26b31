#include "study/plans/loaded_part.hpp"

#include "core/base/digest.hpp"
#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/base/threads.hpp"
#include "data/data_hash.hpp"
#include "moot/host/runtime.hpp"
#include "study/studies/comparison.hpp"
#include "study/studies/journal.hpp"

namespace moot {
namespace {

[[noreturn]] void refuse_part(const StudyFile& file, const StudyPart& part, const Error& problem) {
  fail("{}: {}{}{}", file.source, part.name, part.name.empty() ? "" : ": ", problem.what());
}

}  // namespace

LoadedPart::LoadedPart(const StudyFile& file, const StudyPart& part, const Registry& registry) try
    : part_(part),
      components_(file.components),
      systems_(sweep_systems(part.systems, registry, part.arguments.list("set"),
                             part.arguments.list("sweep"))) {
  for (const std::string& name : systems_.names) {
    if (std::ranges::count(systems_.names, name) > 1)
      fail<WrongCall>("two systems are called {}; give each a 'name'", shown(name));
  }
  if (part.command == "assess" && std::ranges::none_of(systems_.systems, &System::has_confidence))
    fail("no system has a confidence measure to assess");
  const ThreadLimit limit(threads());
  // An assessment or a simulation is journalled as its finished results, which hold the systems'
  // names. So its fingerprint covers those too.
  Digest whole;
  whole.add(dump_json({part.command, systems_.names, fingerprint(systems_.systems)}));
  if (part.command == "simulate") {
    const auto& [scenario, steps, runs, training_rows, seed] = simulation_ =
        simulation_plan(part.arguments);
    whole.add(dump_json({names_input_file("scenario", scenario) ? read_file(scenario) : scenario,
                         steps, runs, training_rows, seed}));
  } else {
    read_data(file);
  }
  for (std::size_t e = 0; experiments_ && e < experiments_->all.size(); ++e) {
    const Experiment& experiment = experiments_->all[e];
    check_judging(experiment.protocol.judging, systems_.names);
    classes_of_interest(systems_.systems, experiment);
    whole.add(fingerprints_.emplace_back(
        fingerprint(systems_.systems, *experiment.data, experiment.protocol)));
    for (std::size_t split = 0, count = count_splits(experiment); split < count; ++split)
      tasks_.push_back({e, split});
  }
  if (part.command != "compare") {
    tasks_ = {{}};
    fingerprints_ = {whole.hash()};
  }
  if (part.record.is_object()) warn_of_changes(file.source);
} catch (const WrongCall& problem) {
  // The keys are checked as flags are, but the mistake is in the file.
  refuse_part(file, part, problem);
} catch (const BadInput& problem) {
  if (std::string_view(problem.what()).starts_with(file.source)) throw;
  refuse_part(file, part, problem);
}

/// Results name the data as the file does, so that they do not depend on the working directory.
void LoadedPart::read_data(const StudyFile& file) {
  Experiments& experiments = experiments_.emplace(part_.arguments, systems_);
  const std::string start = file.data_dir / "";
  for (Dataset& data : experiments.data_sets) {
    if (data.source.starts_with(start)) data.source.erase(0, start.size());
  }
  for (Experiment& experiment : experiments.all) {
    Judging& judging = experiment.protocol.judging;
    judging.explains = true;
    judging.importances = part_.finds_importances;
    judging.predictions = part_.outputs.has("predictions");
  }
}

Json LoadedPart::record() const {
  Json hashes = Json::object();
  if (experiments_) {
    for (const Dataset& data : experiments_->data_sets) hashes[data.source] = hash_of(data);
  }
  Json record = {
      {"version", version()}, {"plugins", plugins_record(systems_.systems)}, {"data", hashes}};
  if (!components_.empty()) record["components"] = components_;
  return record;
}

void LoadedPart::warn_of_changes(const std::string& source) const {
  const Json now = record();
  std::vector<std::string> changed;
  if (part_.record.value("version", Json()) != now["version"])
    changed.emplace_back("Moot's version");
  if (const Json was = part_.record.value("components", Json(components_)); was != components_)
    changed.push_back("the components, which were " + dump_json(was));
  const Json plugins = part_.record.value("plugins", Json::array());
  for (const Json& plugin : now["plugins"]) {
    if (std::count(plugins.begin(), plugins.end(), plugin) == 0) changed.push_back(plugin["name"]);
  }
  const Json hashes = part_.record.value("data", Json());
  for (const auto& [name, hash] : now["data"].items()) {
    if (!hashes.contains(name) || hashes[name] != hash) changed.push_back(name);
  }
  if (!changed.empty())
    warn(fmt::format("{}: these are not as it records them, so the results may differ: {}", source,
                     listed(changed)));
}

std::string LoadedPart::run(const Task& task) const {
  const ThreadLimit limit(threads());
  if (!experiments_) return run_simulation(systems_, simulation_);
  if (part_.command == "assess") return run_assessment(systems_, experiments_->all);
  return score_splits(systems_.systems, experiments_->all[task.experiment], task.split, 1)[0];
}

std::string LoadedPart::finish(const std::string& journal) const {
  const ThreadLimit limit(threads());
  if (part_.command == "compare")
    return run_comparison(systems_, experiments_.value().all, journal);
  FoldJournal kept(journal);
  if (const std::string* earlier = kept.find(fingerprints_[0], 0)) return *earlier;
  std::string results = run({});
  kept.add(fingerprints_[0], 0, results);
  return results;
}

}  // namespace moot
