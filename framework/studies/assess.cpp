// Assessing confidence measures on test rows.
#include <cmath>
#include <numeric>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "moot/host/study.hpp"
#include "moot/sdk/matrix.hpp"
#include "statistics/separation.hpp"
#include "statistics/significance.hpp"
#include "studies/fold.hpp"
#include "studies/split_loop.hpp"
#include "studies/study_json.hpp"

namespace moot {
namespace {

/// One system on some test rows.
struct Evidence {
  std::vector<PairCount> pairs;
  /// By the votes of the leading class, from 0 to the size of the team.
  std::vector<std::size_t> rows;
  std::size_t errors = 0;
  /// Of the plain mean of the same members.
  std::size_t mean_errors = 0;

  void add(const Evidence& other) {
    pairs.insert(pairs.end(), other.pairs.begin(), other.pairs.end());
    rows.resize(other.rows.size());
    for (std::size_t s = 0; s < rows.size(); ++s) rows[s] += other.rows[s];
    errors += other.errors;
    mean_errors += other.mean_errors;
  }
};

Evidence gather_batch(const FittedSystem& fitted, std::size_t first, std::size_t count) {
  const Model& model = fitted.model;
  const std::int32_t* labels = &fitted.test_labels[first];
  const std::size_t classes = model.classes().size();
  const std::size_t members = model.members();
  std::vector<double> probabilities(count * classes);
  std::vector<std::int32_t> votes(count * members);
  std::vector<double> confidences(votes.size());
  std::vector<double> degrees(votes.size() * classes);
  fitted.predict(first, count,
                 {probabilities.data(), votes.data(), confidences.data(), nullptr, degrees.data()});

  Evidence evidence{.rows = std::vector<std::size_t>(members + 1)};
  std::vector<double> sum;
  for (std::size_t r = 0; r < count; ++r) {
    const std::size_t most_votes = consensus_of({&votes[r * members], members}, classes).most_votes;
    ++evidence.rows[most_votes];
    sum.assign(classes, 0);
    for (std::size_t i = r * members; i < (r + 1) * members; ++i) {
      if (votes[i] < 0) continue;
      for (std::size_t k = 0; k < classes; ++k) sum[k] += degrees[i * classes + k];
      const std::size_t ok = votes[i] == labels[r] ? 1 : 0;
      if (std::isfinite(confidences[i])) {
        evidence.pairs.push_back({confidences[i], most_votes, ok, 1 - ok});
      }
    }
    const std::size_t label = labels[r];
    const std::span<const double> answer(&probabilities[r * classes], classes);
    evidence.errors += argmax(answer) != label ? 1 : 0;
    evidence.mean_errors += argmax(sum) != label ? 1 : 0;
  }
  merge_pairs(evidence.pairs);
  return evidence;
}

Evidence gather(const FittedSystem& fitted) {
  const Model& model = fitted.model;
  const std::size_t batch = 1 + (std::size_t{1} << 21) / (model.members() * model.classes().size());
  Evidence evidence;
  for (std::size_t first = 0; first < fitted.test_rows.count; first += batch) {
    evidence.add(gather_batch(fitted, first, std::min(batch, fitted.test_rows.count - first)));
  }
  return evidence;
}

void add_evidence(Json& result, Evidence evidence) {
  merge_pairs(evidence.pairs);
  const std::size_t members = evidence.rows.size() - 1;
  std::partial_sum(evidence.rows.begin(), evidence.rows.end(), evidence.rows.begin());
  const double rows = evidence.rows.back();
  std::vector<Separation> separations(members + 1);
  parallel_for(members + 1,
               [&](std::size_t s) { separations[s] = separation_of(evidence.pairs, s); });

  // The slides relate improvement to the AUC on the least clear twentieth of the rows.
  std::size_t focus = 1;
  while (20 * evidence.rows[focus] < rows) ++focus;
  result["members"] = members;
  result["error"] = evidence.errors / rows;
  result["mean_error"] = evidence.mean_errors / rows;
  result["improvement"] = (1.0 * evidence.mean_errors - evidence.errors) / rows;
  result["focus"] = focus;
  result["focus_auc"] = separations[focus].auc;
  result["confidence_range"] = confidence_range(evidence.pairs);
  for (std::size_t s = 1; s <= members; ++s) {
    const std::string key = std::to_string(s);
    result["unclear_rows"][key] = evidence.rows[s];
    result["auc"][key] = separations[s].auc;
    result["histograms"][key] = {{"ok", separations[s].ok}, {"nok", separations[s].nok}};
    result["roc"][key] = separations[s].roc;
  }
}

/// Over the data sets where the AUC is defined.
Json across_data_sets(const Json& results, std::span<const std::string> names, std::size_t system) {
  std::vector<double> aucs;
  std::vector<double> improvements;
  for (std::size_t i = system; i < results.size(); i += names.size()) {
    if (std::isnan(results[i]["focus_auc"].get<double>())) continue;
    aucs.push_back(results[i]["focus_auc"]);
    improvements.push_back(results[i]["improvement"]);
  }
  const auto mean = [](const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  };
  const TestOutcome correlation = correlation_test(aucs, improvements);
  return {{"system", names[system]},
          {"data_sets", aucs.size()},
          {"focus_auc", mean(aucs)},
          {"improvement", mean(improvements)},
          {"correlation", correlation.statistic},
          {"p", correlation.p}};
}

}  // namespace

std::string run_assessment(const NamedSystems& named, std::span<const Experiment> experiments) {
  if (experiments.empty()) fail<WrongCall>("an assessment needs at least one data set");
  const std::vector<System>& systems = named.systems;
  const std::vector<std::string>& names = named.names;
  Json json = run_record("assess", experiments[0].protocol.seed, named);
  for (std::size_t s = 0; s < systems.size(); ++s) {
    if (systems[s].has_confidence()) continue;
    fail("{}: has no confidence measure to assess; name one, as in {}", names[s],
         option("set", "confidence=elm"));
  }
  // By experiment, system and split.
  std::vector<std::vector<std::vector<Evidence>>> found;
  for (const Experiment& experiment : experiments) {
    found.emplace_back(systems.size(), std::vector<Evidence>(count_splits(experiment)));
    if (experiment.data->weights.empty()) continue;
    warn(fmt::format("{}: the weights shape training, but an assessment counts each test row once",
                     experiment.data->source));
  }
  const auto assess_split = [&](SplitNumber at, const Split& split) {
    fit_systems(systems, *experiments[at.experiment].data, split, [&](const FittedSystem& fitted) {
      found[at.experiment][fitted.index][at.split] = gather(fitted);
    });
  };
  const auto add_results = [&](std::size_t e) {
    json["data"].push_back(experiment_record(*experiments[e].data, experiments[e].protocol));
    for (std::size_t s = 0; s < systems.size(); ++s) {
      Evidence all;
      for (const Evidence& evidence : std::exchange(found[e][s], {})) all.add(evidence);
      Json result = {{"data", experiments[e].data->source}, {"system", names[s]}};
      add_evidence(result, std::move(all));
      json["results"].push_back(std::move(result));
    }
  };
  each_split(experiments, assess_split, {}, add_results);
  for (std::size_t s = 0; s < systems.size(); ++s) {
    Json average = across_data_sets(json["results"], names, s);
    json["averages"].push_back(std::move(average));
  }
  return dump_json(json);
}

}  // namespace moot
