#include "moot/host/compare.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "config/spec.hpp"
#include "evaluation/fold_score.hpp"

namespace moot {

std::vector<Result> summarise(std::span<const System> systems, const Dataset& data,
                              const std::vector<std::vector<FoldScore>>& folds) {
  std::vector<Result> results;
  for (std::size_t s = 0; s < systems.size(); ++s) {
    Result& result = results.emplace_back(Result{data.source, systems[s].spec().source});
    std::vector<double> member_errors(folds[0][s].member_errors.size());
    for (const std::vector<FoldScore>& fold : folds) {
      const FoldScore& score = fold[s];
      const auto share = [&](double total) { return total / score.rows / folds.size(); };
      result.fold_errors.push_back(static_cast<double>(score.errors) / score.rows);
      result.error += share(score.errors);
      result.log_loss += share(score.log_loss_sum);
      result.majority_error += share(score.majority_errors);
      result.oracle_error += share(score.oracle_errors);
      result.fit_seconds += score.fit_seconds;
      result.predict_seconds += score.predict_seconds;
      for (std::size_t m = 0; m < member_errors.size(); ++m) {
        member_errors[m] += share(score.member_errors[m]);
      }
    }
    result.best_member_error = std::ranges::min(member_errors);
  }
  return results;
}

std::vector<Result> compare(std::span<const System> systems, const Dataset& data,
                            const Protocol& protocol) {
  const Splits splits(data, protocol);
  std::vector<std::vector<FoldScore>> folds(splits.count());
  parallel_for(folds.size(),
               [&](std::size_t i) { folds[i] = score_fold(systems, data, splits.at(i)); });
  return summarise(systems, data, folds);
}

}  // namespace moot
