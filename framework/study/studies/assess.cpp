// Assessing confidence measures on test rows.
//
// The votes of all folds are pooled, so a figure has no spread over folds to go by. Its uncertainty
// comes from a jackknife instead, which leaves out each of twenty parts of the rows in turn. All
// the systems have the same parts, so their differences are tested in pairs.
#include <cmath>
#include <numeric>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/statistics/significance.hpp"
#include "moot/host/study.hpp"
#include "study/studies/confidence_evidence.hpp"
#include "study/studies/split_loop.hpp"
#include "study/studies/study_json.hpp"

namespace moot {
namespace {

constexpr std::size_t jackknife_parts = ConfidenceEvidence::parts;

/// A figure on one data set, and the same without each part of the rows.
struct Estimate {
  double value = 0;
  std::vector<double> replicates;
  /// Folds share most of their training rows, which makes a figure vary more than its test rows
  /// alone would. This is the factor on the variance, after Nadeau and Bengio (2003).
  double inflation = 1;

  /// NaN if it rests on one part alone.
  [[nodiscard]] double variance() const {
    constexpr double count = jackknife_parts;
    return inflation * std::pow(standard_deviation(replicates) * (count - 1), 2) / count;
  }
  [[nodiscard]] Estimate minus(const Estimate& other) const {
    Estimate difference{value - other.value, replicates, inflation};
    for (std::size_t i = 0; i < replicates.size(); ++i)
      difference.replicates[i] -= other.replicates[i];
    return difference;
  }
};

/// The mean of one figure over the data sets where it is defined.
struct MeanEstimate {
  explicit MeanEstimate(std::span<const Estimate> estimates) {
    double count = 0;
    for (const Estimate& estimate : estimates) {
      if (std::isnan(estimate.value)) continue;
      ++count;
      value += estimate.value;
      standard_error += estimate.variance();
    }
    value /= count;
    standard_error = std::sqrt(standard_error) / count;
  }

  [[nodiscard]] Json interval(double lowest) const {
    const double reach = interval_reach(jackknife_parts) * standard_error;
    if (std::isnan(reach)) return {};
    return {std::max(lowest, value - reach), std::min(1.0, value + reach)};
  }
  /// Returns the p-value of the hypothesis that the figure is 0.
  [[nodiscard]] double p() const {
    const double t = value / standard_error;
    return std::isnan(t) || sign_of(value) == 0 ? 1 : two_sided_t(t, jackknife_parts - 1);
  }

  double value = 0;
  double standard_error = 0;
};

/// One system's figures, with an item for each data set.
struct Estimates {
  std::vector<Estimate> focus_auc;
  std::vector<Estimate> improvement;
};

double total_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

Json histogram_json(std::span<const double> counts) {
  Json bins = Json::array();
  for (const double count : counts) bins.push_back(count_json(count));
  return bins;
}

void add_evidence(Json& result, ConfidenceEvidence evidence, double inflation,
                  Estimates& estimates) {
  merge_pairs(evidence.pairs);
  std::vector<double>& unclear_rows = evidence.rows_by_votes;
  const std::size_t members = unclear_rows.size() - 1;
  std::partial_sum(unclear_rows.begin(), unclear_rows.end(), unclear_rows.begin());
  const double rows = unclear_rows.back();
  std::vector<Separation> separations(members + 1);
  parallel_for(members + 1,
               [&](std::size_t s) { separations[s] = separation_of(evidence.pairs, s); });

  // The slides relate improvement to the AUC on the least clear twentieth of the rows.
  std::size_t focus = 1;
  while (20 * unclear_rows[focus] < rows) ++focus;
  const double saved = total_of(evidence.mean_errors) - total_of(evidence.errors);
  Estimate& auc = estimates.focus_auc.emplace_back(Estimate{separations[focus].auc, {}, inflation});
  Estimate& improvement = estimates.improvement.emplace_back(Estimate{saved / rows, {}, inflation});
  for (std::size_t part = 0; part < jackknife_parts; ++part) {
    auc.replicates.push_back(separation_of(evidence.pairs, focus, part).auc);
    improvement.replicates.push_back((saved - evidence.mean_errors[part] + evidence.errors[part]) /
                                     (rows - evidence.rows[part]));
  }
  result["members"] = members;
  result["error"] = total_of(evidence.errors) / rows;
  result["mean_error"] = total_of(evidence.mean_errors) / rows;
  result["improvement"] = improvement.value;
  result["improvement_interval"] = MeanEstimate({&improvement, 1}).interval(-1);
  result["focus"] = focus;
  result["focus_auc"] = auc.value;
  result["focus_auc_interval"] = MeanEstimate({&auc, 1}).interval(0);
  result["confidence_range"] = confidence_range(evidence.pairs);
  for (std::size_t s = 1; s <= members; ++s) {
    const std::string key = std::to_string(s);
    result["unclear_rows"][key] = count_json(unclear_rows[s]);
    result["auc"][key] = separations[s].auc;
    result["histograms"][key] = {{"ok", histogram_json(separations[s].ok)},
                                 {"nok", histogram_json(separations[s].nok)}};
    result["roc"][key] = separations[s].roc;
  }
}

/// Averages a system's figures over the data sets where the AUC is defined.
Json across_data_sets(const std::string& name, const Estimates& estimates) {
  std::vector<double> aucs;
  std::vector<double> improvements;
  std::vector<Estimate> gains;
  for (std::size_t d = 0; d < estimates.focus_auc.size(); ++d) {
    if (std::isnan(estimates.focus_auc[d].value)) continue;
    aucs.push_back(estimates.focus_auc[d].value);
    improvements.push_back(gains.emplace_back(estimates.improvement[d]).value);
  }
  const MeanEstimate auc(estimates.focus_auc);
  const MeanEstimate gain(gains);
  const TestOutcome correlation = correlation_test(aucs, improvements);
  return {{"system", name},
          {"data_sets", aucs.size()},
          {"focus_auc", auc.value},
          {"focus_auc_interval", auc.interval(0)},
          {"improvement", gain.value},
          {"improvement_interval", gain.interval(-1)},
          {"correlation", correlation.statistic},
          {"p", correlation.p}};
}

/// Whether each pair of systems differs in its mean AUC on the unclear rows.
Json pair_tests(const std::vector<std::string>& names, const std::vector<Estimates>& estimates) {
  Json pairs = Json::array();
  std::vector<double> p;
  for (std::size_t a = 0; a < names.size(); ++a) {
    for (std::size_t b = a + 1; b < names.size(); ++b) {
      std::vector<Estimate> differences = estimates[a].focus_auc;
      for (std::size_t d = 0; d < differences.size(); ++d)
        differences[d] = differences[d].minus(estimates[b].focus_auc[d]);
      const MeanEstimate difference(differences);
      pairs.push_back({{"first", names[a]},
                       {"second", names[b]},
                       {"difference", difference.value},
                       {"p", p.emplace_back(difference.p())}});
    }
  }
  p = holm_adjusted(p);
  for (std::size_t i = 0; i < p.size(); ++i) pairs[i]["p_holm"] = p[i];
  return pairs;
}

/// The list that was given to a comparison can be given here too.
NamedSystems with_measures(const NamedSystems& all) {
  if (std::ranges::none_of(all.systems, &System::has_confidence)) {
    fail("{}: has no confidence measure to assess; name one, as in {}", listed(all.names),
         option("set", "confidence=elm"));
  }
  NamedSystems kept;
  for (std::size_t s = 0; s < all.systems.size(); ++s) {
    if (all.systems[s].has_confidence()) {
      kept.systems.push_back(all.systems[s]);
      kept.names.push_back(all.names[s]);
    } else {
      warn(all.names[s] + ": has no confidence measure, and is left out");
    }
  }
  return kept;
}

}  // namespace

std::string run_assessment(const NamedSystems& given, std::span<const Experiment> experiments) {
  if (experiments.empty()) fail<WrongCall>("an assessment needs at least one data set");
  const NamedSystems named = with_measures(given);
  const std::vector<System>& systems = named.systems;
  const std::vector<std::string>& names = named.names;
  Json json = run_record("assess", experiments[0].protocol.seed, named);
  // The evidence is indexed by experiment, system and split.
  std::vector<std::vector<std::vector<ConfidenceEvidence>>> found;
  found.reserve(experiments.size());
  for (const Experiment& experiment : experiments)
    found.emplace_back(systems.size(),
                       std::vector<ConfidenceEvidence>(splits_asked_for(experiment)));
  std::vector<Json> records(experiments.size());
  const auto assess_split = [&](SplitNumber at, const Split& split) {
    const auto& [data, protocol] = experiments[at.experiment];
    if (at.split == 0)
      records[at.experiment] = experiment_record(*data, protocol, split.training.rule);
    fit_systems(systems, *data, split, [&](const FittedSystem& fitted) {
      found[at.experiment][fitted.index][at.split] = {fitted, split};
    });
  };
  std::vector<Estimates> estimates(systems.size());
  const auto add_results = [&](std::size_t e) {
    const auto& [data, protocol] = experiments[e];
    add_hashes(records[e], *data, protocol);
    json["data"].push_back(std::move(records[e]));
    const double folds = folds_of(*data, protocol);
    for (std::size_t s = 0; s < systems.size(); ++s) {
      ConfidenceEvidence all;
      for (const ConfidenceEvidence& evidence : std::exchange(found[e][s], {})) all.add(evidence);
      Json result = {{"data", data->source}, {"system", names[s]}};
      add_evidence(result, std::move(all), folds > 1 ? 1 + folds / (folds - 1) : 1, estimates[s]);
      json["results"].push_back(std::move(result));
    }
  };
  each_split(experiments, assess_split, {}, add_results);
  for (std::size_t s = 0; s < systems.size(); ++s)
    json["averages"].push_back(across_data_sets(names[s], estimates[s]));
  json["significance"]["pairs"] = pair_tests(names, estimates);
  return dump_json(json);
}

}  // namespace moot
