#include "moot/host/compare.hpp"

#include <algorithm>

#include "config/spec.hpp"
#include "studies/fold_score.hpp"
#include "studies/split_loop.hpp"

namespace moot {

FoldScore pooled(std::span<const SplitScore> splits, std::size_t system) {
  FoldScore sum = splits[0].systems[system];
  for (const SplitScore& split : splits.subspan(1)) {
    sum.predictions.add(split.systems[system].predictions);
    sum.team.add(split.systems[system].team);
  }
  return sum;
}

Result summarise(std::span<const SplitScore> splits, std::size_t system) {
  Result result;
  std::vector<double> member_errors(splits[0].systems[system].member_names.size());
  for (const SplitScore& split : splits) {
    const FoldScore& score = split.systems[system];
    const double rows = score.predictions.weight;
    const auto share = [&](double total) { return total / rows / splits.size(); };
    result.fold_errors.push_back(score.predictions.errors / rows);
    result.error += share(score.predictions.errors);
    result.log_loss += share(score.predictions.log_loss_sum);
    result.majority_error += share(score.majority_errors);
    result.oracle_error += share(score.team.oracle_errors);
    result.fit_seconds += score.fit_seconds;
    result.predict_seconds += score.predict_seconds;
    for (std::size_t m = 0; m < member_errors.size(); ++m) {
      member_errors[m] += share(score.team.member_errors.at(m));
    }
  }
  result.best_member_error = std::ranges::min(member_errors);
  const PredictionTally all = pooled(splits, system).predictions;
  result.balanced_accuracy = all.balanced_accuracy();
  result.macro_f1 = all.macro_f1();
  result.brier = all.brier_sum / all.weight;
  result.calibration_error = all.calibration_error();
  return result;
}

std::vector<Result> compare(std::span<const System> systems, const Dataset& data,
                            const Protocol& protocol) {
  const Experiment experiment{&data, protocol};
  std::vector<SplitScore> scores(count_splits(experiment));
  each_split({&experiment, 1}, [&](SplitNumber at, const Split& split) {
    scores[at.split] = score_fold(systems, data, split);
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
