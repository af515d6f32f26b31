#include "study/studies/comparison.hpp"

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "core/statistics/significance.hpp"
#include "study/studies/pair_tests.hpp"
#include "study/studies/result_json.hpp"

namespace moot {
namespace {

double figure_of(const Json& result, const std::string& key) {
  return result.at(key).is_null() ? std::nan("") : result[key].get<double>();
}

/// Means over the data sets, but sums of the times. `losses` has a row for each data set.
Json averages_json(const Json& results, std::span<const std::string> names,
                   const std::vector<std::vector<double>>& losses) {
  std::vector<std::string> keys = {"error",       "log_loss",        "balanced_accuracy",
                                   "macro_f1",    "brier",           "calibration_error",
                                   "fit_seconds", "predict_seconds", "rank",
                                   "accuracy",    "kappa_temporal"};
  for (const MetricInfo& info : all_metrics()) keys.emplace_back(info.key);
  std::erase_if(keys,
                [&](const std::string& key) { return key != "rank" && !results[0].contains(key); });
  Json averages;
  for (std::size_t s = 0; s < names.size(); ++s) {
    Json average = {{"system", names[s]}};
    for (const std::string& key : keys) {
      double sum = 0;
      for (std::size_t d = 0; d < losses.size(); ++d)
        sum +=
            key == "rank" ? ranks_of(losses[d])[s] : figure_of(results[d * names.size() + s], key);
      average[key] = key.ends_with("seconds") ? sum : sum / losses.size();
    }
    averages.push_back(std::move(average));
  }
  return averages;
}

/// Sets each system beside the control, or else the first, on each data set and over all of them.
void add_contrasts(Json& json, const std::vector<ScoredExperiment>& experiments,
                   const std::vector<std::string>& names, const std::string& control) {
  const std::size_t baseline =
      control.empty() ? 0 : std::ranges::find(names, control) - names.begin();
  for (std::size_t s = 0; s < names.size(); ++s) {
    Contrast overall;
    for (std::size_t d = 0; d < experiments.size() && s != baseline; ++d) {
      Contrast own;
      for (const SplitScore& split : experiments[d].splits) {
        for (Contrast* sum : {&own, &overall})
          sum->add(split.traits, split.systems[s].outcomes, split.systems[baseline].outcomes);
      }
      if (!own.empty())
        json["results"][d * names.size() + s]["contrast"] = own.json(names[baseline]);
    }
    if (!overall.empty()) json["averages"][s]["contrast"] = overall.json(names[baseline]);
  }
}

void add_predictions(Json& predictions, const ScoredExperiment& experiment,
                     std::span<const std::string> names) {
  const std::size_t folds = experiment.record["folds"];
  for (std::size_t s = 0; s < names.size(); ++s) {
    for (std::size_t i = 0; i < experiment.splits.size(); ++i) {
      const SplitScore& split = experiment.splits[i];
      const FoldScore& score = split.systems[s];
      predictions.push_back(
          {{"data", experiment.record["name"]},
           {"system", names[s]},
           {"repeat", 1 + i / folds},
           {"fold", split.name.empty() ? std::to_string(1 + i % folds) : split.name},
           {"classes", score.classes},
           {"rows", split.rows},
           {"labels", score.answers.labels},
           {"answers", score.answers.answers},
           {"probabilities", score.answers.probabilities},
           {"sets", score.answers.sets}});
    }
  }
}

}  // namespace

void check_judging(const Judging& judging, const std::vector<std::string>& names) {
  chosen_metric(judging);
  if (!judging.control.empty() && std::ranges::count(names, judging.control) == 0) {
    fail<WrongCall>("{} is one of the systems compared ({}), not {}", option("control"),
                    listed(names), shown(judging.control));
  }
  if (!(judging.rope > 0)) fail<WrongCall>("{} must be above 0", option("rope"));
}

void add_ranks(Json& json, const std::vector<std::string>& names, const Judging& judging) {
  const MetricInfo& metric = chosen_metric(judging);
  json["metric"] = metric.key;
  json["metric_was_named"] = !judging.metric.empty();
  if (!judging.control.empty()) json["control"] = judging.control;
  std::vector<std::vector<double>> scores(json["data"].size());
  std::vector<std::vector<double>> losses(scores.size());
  for (std::size_t i = 0; i < json["results"].size(); ++i) {
    const Json& result = json["results"][i];
    const double score = scores[i / names.size()].emplace_back(figure_of(result, metric.key));
    if (std::isnan(score)) {
      fail("{}: has no {}, since each part that is tested on lacks the rows of some class",
           result["data"].get<std::string>(), metric.name);
    }
    losses[i / names.size()].push_back(metric.as_loss(score));
  }
  Json averages = averages_json(json["results"], names, losses);
  json["averages"] = std::move(averages);
  if (scores.size() > 1 && names.size() > 1)
    json["significance"] = PairTests(names, judging).across(scores);
}

Json comparison_json(const std::string& command, const NamedSystems& named,
                     const std::vector<ScoredExperiment>& experiments, const Judging& judging) {
  const std::vector<std::string>& names = named.names;
  Json json = run_record(command, 0, named);
  check_judging(judging, names);
  const PairTests tests(names, judging);
  for (const ScoredExperiment& experiment : experiments) {
    for (std::size_t s = 0; s < names.size(); ++s)
      json["results"].push_back(result_json(experiment, s, names[s], chosen_metric(judging)));
    Json record = experiment.record;
    const ClassesOfInterest& of_interest = experiment.splits[0].of_interest;
    if (!of_interest.positive.empty()) record["positive"] = of_interest.positive;
    if (!of_interest.rare.empty()) record["rare"] = of_interest.rare;
    record["significance"] = tests.within(experiment);
    json["seed"] = record["seed"];
    json["data"].push_back(std::move(record));
  }
  add_ranks(json, names, judging);
  add_contrasts(json, experiments, names, judging.control);
  for (std::size_t d = 0; d < experiments.size() && judging.predictions; ++d)
    add_predictions(json["predictions"], experiments[d], names);
  return json;
}

}  // namespace moot
