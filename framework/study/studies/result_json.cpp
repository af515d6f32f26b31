#include "study/studies/result_json.hpp"

#include <cmath>

#include "core/config/tuned_settings.hpp"
#include "core/statistics/jackknife.hpp"
#include "data/labels.hpp"
#include "study/studies/class_curves.hpp"

namespace moot {
namespace {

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

std::vector<double> by_fold(const ScoredExperiment& experiment, std::size_t system,
                            const MetricInfo& metric) {
  std::vector<double> scores;
  scores.reserve(experiment.splits.size());
  for (const SplitScore& split : experiment.splits)
    scores.push_back(split.systems[system].metric(metric));
  return scores;
}

/// At 95%, and within what the metric can be. NaN where the rows are too few.
std::array<double, 2> interval_of(const ScoredExperiment& experiment, std::size_t system,
                                  const MetricInfo& metric, double score) {
  using enum Metric;
  const FoldScore& first = experiment.splits[0].systems[system];
  if (experiment.has_one_test_set() && metric.metric == error)
    return wilson_interval(score, first.predictions.effective_rows());
  const double reach =
      experiment.has_one_test_set()
          ? jackknife_reach(first.jackknife_replicates)
          : corrected_reach(experiment.of_distinct_splits(by_fold(experiment, system, metric)),
                            experiment.test_ratio());
  const double least = metric.metric == cost                            ? -HUGE_VAL
                       : metric.metric == kappa || metric.metric == mcc ? -1
                                                                        : 0;
  const double most = metric.higher_is_better || metric.metric == error ? 1 : HUGE_VAL;
  return {std::max(score - reach, least), std::min(score + reach, most)};
}

/// Each is NaN for a system that makes no such decision.
Json decision_json(const FoldScore& all, std::size_t splits) {
  const PredictionTally& tally = all.predictions;
  const auto mean = [](double sum, double count) { return sum < 0 ? std::nan("") : sum / count; };
  return {{"rejected", tally.rejected / tally.weight},
          {"answered_error", (tally.errors - tally.rejected) / (tally.weight - tally.rejected)},
          {"threshold", mean(all.threshold, splits)},
          {"coverage", mean(all.covered, tally.weight)},
          {"set_size", mean(all.set_sizes, tally.weight)}};
}

Json charted_class_json(const FoldScore& all, const std::string& label) {
  Ranking ranking(all.ranking);
  ranking.consolidate();
  Json json = {{"class", label}};
  json.update(class_curves(ranking));
  return json;
}

std::vector<ColumnImportance> pooled_importances(const ScoredExperiment& experiment,
                                                 std::size_t system) {
  std::vector<ColumnImportance> of_folds;
  for (const SplitScore& split : experiment.splits)
    std::ranges::copy(split.systems[system].importances, std::back_inserter(of_folds));
  return pooled_over_folds(of_folds);
}

/// The rows of all splits count together, but for the metrics of a ranking, which cannot be pooled.
/// A segment's rows are counted once, however many repeats have tested them.
Json segments_json(const ScoredExperiment& experiment, std::size_t system) {
  const FoldScore& first = experiment.splits[0].systems[system];
  const std::int32_t positive =
      find_class(first.classes, experiment.splits[0].of_interest.positive);
  Json segments = Json::array();
  for (std::size_t i = 0; i < first.segments.size(); ++i) {
    PredictionTally tally;
    std::map<std::string, std::vector<double>> of_folds;
    for (const SplitScore& split : experiment.splits) {
      const SegmentScore& segment = split.systems[system].segments.at(i);
      tally.add(segment.predictions);
      for (const auto& [key, value] : segment.metrics) of_folds[key].push_back(value);
    }
    if (tally.weight == 0) continue;
    Json segment = {{"column", first.segments[i].column},
                    {"value", first.segments[i].value},
                    {"rows", count_json(tally.rows / experiment.record["repeats"].get<double>())}};
    for (const MetricInfo& info : all_metrics()) {
      segment[info.key] =
          info.judges == MetricInfo::Judges::ranking
              ? mean_value(of_folds[info.key])
              : tally.score(info.metric, positive < 0 ? Positive() : Positive(positive));
    }
    segments.push_back(std::move(segment));
  }
  return segments;
}

}  // namespace

void add_curves(Json& result, const PredictionTally& tally, std::size_t classes) {
  std::vector<std::vector<Json>> confusion(classes, std::vector<Json>(classes, 0));
  for (const auto& [cell, rows] : tally.confusion) {
    if (cell.second != PredictionTally::no_answer)
      confusion.at(cell.first).at(cell.second) = count_json(rows);
  }
  result["confusion"] = confusion;
  for (std::size_t b = 0; b < PredictionTally::bins; ++b) {
    const double rows = tally.bin_rows[b];
    if (rows == 0) continue;
    result["reliability"].push_back({{"probability", tally.bin_probability[b] / rows},
                                     {"accuracy", tally.bin_hits[b] / rows},
                                     {"rows", count_json(rows)}});
  }
  double kept = tally.weight;
  double hits = std::accumulate(tally.bin_hits.begin(), tally.bin_hits.end(), 0.0);
  for (std::size_t t = 0; t <= PredictionTally::thresholds; ++t) {
    if (tally.threshold_rows[t] == 0) continue;
    result["rejection"].push_back({{"below", 1.0 * t / PredictionTally::thresholds},
                                   {"rejected", 1 - kept / tally.weight},
                                   {"accuracy", hits / kept}});
    kept -= tally.threshold_rows[t];
    hits -= tally.threshold_hits[t];
  }
}

Json importances_json(std::vector<ColumnImportance> columns) {
  std::ranges::stable_sort(columns, std::greater(), &ColumnImportance::importance);
  Json json = Json::array();
  for (const auto& [column, importance, deviation, reach] : columns) {
    json.push_back({{"column", column},
                    {"importance", importance},
                    {"deviation", deviation},
                    {"low", importance - reach},
                    {"high", importance + reach}});
  }
  return json;
}

Json result_json(const ScoredExperiment& experiment, std::size_t system, const std::string& name,
                 const MetricInfo& metric) {
  const Result result = summarise(experiment.splits, system);
  const FoldScore all = pooled(experiment.splits, system);
  Json json = {
      {"data", experiment.record["name"]},
      {"system", name},
      {"error", result.error},
      {"error_interval", interval_of(experiment, system, info_of(Metric::error), result.error)},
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
  if (all.boundaries.side > 0) json["boundaries"] = boundaries_json(all.boundaries);

  Json fold_metrics;
  for (const MetricInfo& info : all_metrics()) {
    json[info.key] = result.metrics.at(info.key);
    fold_metrics[info.key] = by_fold(experiment, system, info);
  }
  double majority_cost = 0;
  for (const SplitScore& split : experiment.splits)
    majority_cost += split.systems[system].majority_cost / split.systems[system].predictions.weight;
  json["majority_cost"] = majority_cost / experiment.splits.size();
  json.update(decision_json(all, experiment.splits.size()));
  json["score_interval"] = interval_of(experiment, system, metric, result.metrics.at(metric.key));
  json["fold_scores"] = fold_metrics[metric.key];
  json["fold_metrics"] = std::move(fold_metrics);
  if (const std::string& label = experiment.splits[0].of_interest.charted(); !label.empty())
    json["sought"] = charted_class_json(all, label);
  if (const auto columns = pooled_importances(experiment, system); !columns.empty())
    json["importances"] = importances_json(columns);
  for (const SplitScore& split : experiment.splits) {
    if (!all.tuned.empty()) json["tuned"].push_back(chosen_values(split.systems[system].tuned));
  }
  if (!all.segments.empty()) json["segments"] = segments_json(experiment, system);
  if (!all.trust.points.empty())
    json["trust_map"] = {{"points", all.trust.points}, {"explained", all.trust.explained}};
  return json;
}

}  // namespace moot
