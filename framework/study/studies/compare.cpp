#include "moot/host/compare.hpp"

#include <algorithm>

#include "core/config/spec.hpp"
#include "core/statistics/significance.hpp"
#include "data/labels.hpp"
#include "study/studies/fold_score.hpp"
#include "study/studies/split_loop.hpp"

namespace moot {
namespace {

/// Where `tune` has chosen several teams, members can be followed only through the folds that have
/// the first fold's team.
bool has_first_team(const SplitScore& split, std::span<const SplitScore> splits,
                    std::size_t system) {
  return split.systems[system].member_names == splits[0].systems[system].member_names;
}

}  // namespace

FoldScore pooled(std::span<const SplitScore> splits, std::size_t system) {
  FoldScore sum = splits[0].systems[system];
  double rows_of_team = sum.predictions.weight;
  for (const SplitScore& split : splits.subspan(1)) {
    sum.predictions.add(split.systems[system].predictions);
    TeamTally team = split.systems[system].team;
    if (has_first_team(split, splits, system)) {
      rows_of_team += split.systems[system].predictions.weight;
    } else {
      team.member_errors.assign(sum.team.member_errors.size(), 0);
      team.pair_differences.assign(sum.team.pair_differences.size(), 0);
    }
    sum.team.add(team);
    sum.covered += split.systems[system].covered;
    sum.set_sizes += split.systems[system].set_sizes;
    sum.threshold += split.systems[system].threshold;
    std::ranges::copy(split.systems[system].ranking, std::back_inserter(sum.ranking));
  }
  const double scale = sum.predictions.weight / rows_of_team;
  for (double& errors : sum.team.member_errors) errors *= scale;
  for (double& differences : sum.team.pair_differences) differences *= scale;
  return sum;
}

Result summarise(std::span<const SplitScore> splits, std::size_t system) {
  Result result;
  std::vector<double> member_errors(splits[0].systems[system].member_names.size());
  std::size_t splits_of_team = 0;
  for (const SplitScore& split : splits) {
    const FoldScore& score = split.systems[system];
    const double rows = score.predictions.weight;
    const auto share = [&](double total) { return total / rows / splits.size(); };
    result.fold_errors.push_back(score.predictions.errors / rows);
    result.majority_error += share(score.majority_errors);
    result.oracle_error += share(score.team.oracle_errors);
    result.fit_seconds += score.fit_seconds;
    result.predict_seconds += score.predict_seconds;
    if (!has_first_team(split, splits, system)) continue;
    ++splits_of_team;
    for (std::size_t m = 0; m < member_errors.size(); ++m)
      member_errors[m] += score.team.member_errors.at(m) / rows;
  }
  result.best_member_error = std::ranges::min(member_errors) / splits_of_team;
  const FoldScore all = pooled(splits, system);
  const std::int32_t positive = find_class(all.classes, splits[0].of_interest.positive);
  for (const MetricInfo& info : all_metrics()) {
    std::vector<double> folds;
    for (const SplitScore& split : splits) folds.push_back(split.systems[system].metric(info));
    result.metrics[info.key] =
        info.is_mean_of_folds
            ? mean_value(defined_values(folds))
            : all.predictions.score(info.metric, positive < 0 ? Positive() : Positive(positive));
  }
  result.error = result.metrics["error"];
  result.log_loss = result.metrics["log_loss"];
  result.balanced_accuracy = result.metrics["balanced_accuracy"];
  result.macro_f1 = result.metrics["macro_f1"];
  result.brier = result.metrics["brier"];
  result.calibration_error = all.predictions.calibration_error();
  return result;
}

std::vector<Result> compare(std::span<const System> systems, const Dataset& data,
                            const Protocol& protocol) {
  const Experiment experiment{&data, protocol};
  std::vector<SplitScore> scores(splits_asked_for(experiment));
  each_split({&experiment, 1}, [&](SplitNumber at, const Split& split) {
    scores[at.split] = score_fold(systems, experiment, at.split, split);
  });
  std::vector<Result> results;
  for (std::size_t s = 0; s < systems.size(); ++s) {
    Result& result = results.emplace_back(summarise(scores, s));
    result.data = data.source;
    result.system = systems[s].spec().source;
  }
  return results;
}

}  // namespace moot
