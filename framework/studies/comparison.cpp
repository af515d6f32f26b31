// From the scores of every split to the results, tests and ranks of a comparison.
#include <cmath>

#include "base/fail.hpp"
#include "moot/host/study.hpp"
#include "statistics/significance.hpp"
#include "studies/study_json.hpp"

namespace moot {
namespace {

double test_ratio_of(const ScoredExperiment& experiment) {
  double test = 0;
  double training = 0;
  for (const SplitScore& split : experiment.splits) {
    test += split.systems[0].predictions.rows;
    training += split.training_rows;
  }
  return test / training;
}

/// Without row weights, a count is written as the whole number that it is.
Json count_json(double count) {
  return count == std::floor(count) ? Json(static_cast<std::uint64_t>(count)) : Json(count);
}

void add_curves(Json& result, const PredictionTally& tally, std::size_t classes) {
  std::vector<std::vector<Json>> confusion(classes, std::vector<Json>(classes, 0));
  for (const auto& [cell, rows] : tally.confusion)
    confusion.at(cell.first).at(cell.second) = count_json(rows);
  result["confusion"] = confusion;
  for (std::size_t b = 0; b < PredictionTally::bins; ++b) {
    const double rows = tally.bin_rows[b];
    if (rows == 0) continue;
    result["reliability"].push_back({{"probability", tally.bin_probability[b] / rows},
                                     {"accuracy", tally.bin_hits[b] / rows},
                                     {"rows", count_json(rows)}});
  }
  double kept = tally.weight;
  double hits = tally.weight - tally.errors;
  for (std::size_t t = 0; t <= PredictionTally::thresholds; ++t) {
    if (tally.threshold_rows[t] == 0) continue;
    result["rejection"].push_back({{"below", 1.0 * t / PredictionTally::thresholds},
                                   {"rejected", 1 - kept / tally.weight},
                                   {"accuracy", hits / kept}});
    kept -= tally.threshold_rows[t];
    hits -= tally.threshold_hits[t];
  }
}

/// A share of nothing is NaN, which JSON writes as null.
Json team_json(const FoldScore& all) {
  const TeamTally& team = all.team;
  const double rows = all.predictions.weight;
  const double disputed = team.disputed_rows;
  const double pairs = team.pairs;
  Json json = {
      {"members", all.member_names},
      {"region_of_disagreement", disputed / rows},
      {"error_inside", team.disputed_errors / disputed},
      {"error_outside", (all.predictions.errors - team.disputed_errors) / (rows - disputed)},
      {"disagreement", team.differing_pairs / pairs},
      {"double_fault", team.failing_pairs / pairs}};
  if (!all.member_labels.empty()) json["labels"] = all.member_labels;
  for (const double errors : team.member_errors) {
    json["member_accuracy"].push_back(1 - errors / rows);
  }
  const std::size_t paired = std::min(team.member_errors.size(), TeamTally::most_paired);
  std::vector<std::vector<double>> matrix(paired, std::vector<double>(paired));
  for (std::size_t i = 1, pair = 0; i < paired; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      matrix[i][j] = matrix[j][i] = team.pair_differences.at(pair++) / rows;
    }
  }
  json["pair_disagreement"] = matrix;
  return json;
}

Json result_json(const ScoredExperiment& experiment, std::size_t system, const std::string& name,
                 const Result& result) {
  const FoldScore& first = experiment.splits[0].systems[system];
  const FoldScore all = pooled(experiment.splits, system);
  Json json = {
      {"data", experiment.record["name"]},
      {"system", name},
      {"error", result.error},
      {"error_interval", experiment.record.contains("test")
                             ? wilson_interval(result.error, first.predictions.effective_rows())
                             : corrected_interval(result.fold_errors, test_ratio_of(experiment))},
      {"log_loss", result.log_loss},
      {"balanced_accuracy", result.balanced_accuracy},
      {"macro_f1", result.macro_f1},
      {"brier", result.brier},
      {"calibration_error", result.calibration_error},
      {"fold_errors", result.fold_errors},
      {"fit_seconds", result.fit_seconds},
      {"predict_seconds", result.predict_seconds},
      {"majority_error", result.majority_error},
      {"best_member_error", result.best_member_error},
      {"oracle_error", result.oracle_error},
      {"classes", all.classes}};
  add_curves(json, all.predictions, all.classes.size());
  json["team"] = team_json(all);
  if (first.boundaries.side > 0) json["boundaries"] = boundaries_json(first.boundaries);
  return json;
}

/// Tests every pair a < b. `differences` gives a's errors minus b's, by fold or by data set.
Json test_pairs(std::span<const std::string> names, const std::vector<std::vector<double>>& errors,
                const std::function<TestOutcome(std::span<const double> differences, std::size_t a,
                                                std::size_t b)>& test) {
  Json pairs = Json::array();
  std::vector<double> p;
  for (std::size_t a = 0; a < names.size(); ++a) {
    for (std::size_t b = a + 1; b < names.size(); ++b) {
      std::vector<double> differences;
      std::array<std::size_t, 3> by_sign{};
      double sum = 0;
      for (const std::vector<double>& row : errors) {
        sum += differences.emplace_back(row[a] - row[b]);
        ++by_sign[sign_of(differences.back()) + 1];
      }
      const TestOutcome outcome = test(differences, a, b);
      p.push_back(outcome.p);
      pairs.push_back({{"first", names[a]},
                       {"second", names[b]},
                       {"difference", sum / errors.size()},
                       {"wins", by_sign[0]},
                       {"ties", by_sign[1]},
                       {"losses", by_sign[2]},
                       {"statistic", outcome.statistic},
                       {"p", outcome.p}});
    }
  }
  const std::vector<double> adjusted = holm_adjusted(p);
  for (std::size_t i = 0; i < p.size(); ++i) pairs[i]["p_holm"] = adjusted[i];
  return pairs;
}

Json tests_within(const ScoredExperiment& experiment, std::span<const std::string> names,
                  const std::vector<Result>& results) {
  std::vector<std::vector<double>> by_fold(experiment.splits.size());
  for (const Result& result : results) {
    for (std::size_t f = 0; f < by_fold.size(); ++f) by_fold[f].push_back(result.fold_errors[f]);
  }
  // Repeats on one test set reuse its rows, so they add no evidence.
  const bool one_test_set = experiment.record.contains("test");
  if (one_test_set) by_fold.resize(1);
  const std::vector<FoldScore>& first = experiment.splits[0].systems;
  const auto test = [&](std::span<const double> differences, std::size_t a, std::size_t b) {
    return one_test_set ? mcnemar_test(first[a].lost_to.at(b), first[b].lost_to.at(a))
                        : corrected_t_test(differences, test_ratio_of(experiment));
  };
  return {{"test", one_test_set ? "mcnemar" : "corrected_t"},
          {"pairs", test_pairs(names, by_fold, test)}};
}

/// Means over the data sets, but sums of the times.
Json averages_json(const Json& results, std::span<const std::string> names,
                   const std::vector<std::vector<double>>& errors) {
  Json averages;
  for (std::size_t s = 0; s < names.size(); ++s) {
    Json average = {{"system", names[s]}};
    for (const std::string key : {"error", "log_loss", "balanced_accuracy", "macro_f1", "brier",
                                  "calibration_error", "fit_seconds", "predict_seconds"}) {
      double sum = 0;
      for (std::size_t d = 0; d < errors.size(); ++d) {
        sum += results[d * names.size() + s][key].get<double>();
      }
      average[key] = key.ends_with("seconds") ? sum : sum / errors.size();
    }
    double ranks = 0;
    for (const std::vector<double>& row : errors) ranks += ranks_of(row)[s];
    average["rank"] = ranks / errors.size();
    averages.push_back(std::move(average));
  }
  return averages;
}

}  // namespace

std::string combine_scores(const NamedSystems& named,
                           const std::vector<std::vector<std::string>>& scores) {
  if (scores.empty()) fail<WrongCall>("a comparison needs at least one data set");
  const auto& [systems, names] = named;
  Json json = run_record("compare", 0, named);
  std::vector<std::vector<double>> errors;
  for (const std::vector<std::string>& pieces : scores) {
    ScoredExperiment experiment = read_scores(pieces, systems.size());
    std::vector<Result> results;
    errors.emplace_back();
    for (std::size_t s = 0; s < systems.size(); ++s) {
      errors.back().push_back(results.emplace_back(summarise(experiment.splits, s)).error);
      json["results"].push_back(result_json(experiment, s, names[s], results[s]));
    }
    Json tests = tests_within(experiment, names, results);
    experiment.record["significance"] = std::move(tests);
    json["seed"] = experiment.record["seed"];
    json["data"].push_back(std::move(experiment.record));
  }
  Json averages = averages_json(json["results"], names, errors);
  json["averages"] = std::move(averages);
  if (errors.size() > 1 && systems.size() > 1) {
    const TestOutcome friedman = friedman_test(errors);
    const auto test = [](std::span<const double> differences, std::size_t, std::size_t) {
      return wilcoxon_test(differences);
    };
    json["significance"] = {{"friedman", {{"statistic", friedman.statistic}, {"p", friedman.p}}},
                            {"test", "wilcoxon"},
                            {"pairs", test_pairs(names, errors, test)}};
  }
  return dump_json(json);
}

}  // namespace moot
