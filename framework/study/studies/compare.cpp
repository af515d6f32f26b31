#include "moot/host/compare.hpp"

#include <algorithm>

#include "core/config/spec.hpp"
#include "core/statistics/significance.hpp"
#include "data/labels.hpp"
#include "study/studies/fold_score.hpp"
#include "study/studies/split_loop.hpp"

namespace moot {

FoldScore pooled(std::span<const SplitScore> splits, std::size_t system) {
  FoldScore sum = splits[0].systems[system];
  for (const SplitScore& split : splits.subspan(1)) {
    sum.predictions.add(split.systems[system].predictions);
    // Where `tune` has chosen another team, its members cannot be added to the first fold's.
    TeamTally team = split.systems[system].team;
    if (split.systems[system].member_names != sum.member_names) {
      const double scale =
          split.systems[system].predictions.weight / splits[0].systems[system].predictions.weight;
      team.member_errors = splits[0].systems[system].team.member_errors;
      team.pair_differences = splits[0].systems[system].team.pair_differences;
      for (double& errors : team.member_errors) errors *= scale;
      for (double& differences : team.pair_differences) differences *= scale;
    }
    sum.team.add(team);
    sum.covered += split.systems[system].covered;
    sum.set_sizes += split.systems[system].set_sizes;
    sum.threshold += split.systems[system].threshold;
    std::ranges::copy(split.systems[system].ranking, std::back_inserter(sum.ranking));
  }
  return sum;
}

Result summarise(std::span<const SplitScore> splits, std::size_t system) {
  Result result;
  const std::vector<std::string>& members = splits[0].systems[system].member_names;
  std::vector<double> member_errors(members.size());
  for (const SplitScore& split : splits) {
    const FoldScore& score = split.systems[system];
    const double rows = score.predictions.weight;
    const auto share = [&](double total) { return total / rows / splits.size(); };
    result.fold_errors.push_back(score.predictions.errors / rows);
    result.majority_error += share(score.majority_errors);
    result.oracle_error += share(score.team.oracle_errors);
    result.fit_seconds += score.fit_seconds;
    result.predict_seconds += score.predict_seconds;
    for (std::size_t m = 0; m < member_errors.size(); ++m) {
      member_errors[m] +=
          share(score.member_names == members ? score.team.member_errors.at(m)
                                              : std::ranges::min(score.team.member_errors));
    }
  }
  result.best_member_error = std::ranges::min(member_errors);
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
