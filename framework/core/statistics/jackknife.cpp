#include "core/statistics/jackknife.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "moot/sdk/random.hpp"

namespace moot {
namespace {

double jackknife_error(std::span<const double> replicates) {
  const double groups = replicates.size();
  return groups < 2 ? std::nan("")
                    : standard_deviation(replicates) * (groups - 1) / std::sqrt(groups);
}

}  // namespace

Jackknife::Jackknife(std::span<const ScoredRow> rows, Metric metric, Positive positive) {
  const std::size_t groups = std::min<std::size_t>(20, rows.size());
  std::vector<std::size_t> group_of(rows.size());
  std::iota(group_of.begin(), group_of.end(), 0);
  Random(0).shuffle(group_of);
  for (std::size_t& group : group_of) group %= groups;

  if (info_of(metric).judges == MetricInfo::Judges::ranking) {
    const auto score_without = [&](std::size_t left_out) {
      Scorecard card;
      for (std::size_t r = 0; r < rows.size(); ++r) {
        if (group_of[r] != left_out)
          card.rankings.add(rows[r].probabilities, rows[r].label, rows[r].weight);
      }
      return card.score(metric, positive);
    };
    score_ = score_without(groups);
    for (std::size_t g = 0; g < groups; ++g) replicates_.push_back(score_without(g));
    return;
  }
  std::vector<PredictionTally> tallies(groups);
  for (std::size_t r = 0; r < rows.size(); ++r) tallies[group_of[r]].add(rows[r]);
  const auto score_without = [&](std::size_t left_out) {
    PredictionTally others;
    for (std::size_t g = 0; g < groups; ++g) {
      if (g != left_out) others.add(tallies[g]);
    }
    return others.score(metric, positive);
  };
  score_ = score_without(groups);
  for (std::size_t g = 0; g < groups; ++g) replicates_.push_back(score_without(g));
}

double jackknife_reach(std::span<const double> replicates) {
  if (replicates.size() < 2) return std::nan("");
  return interval_reach(replicates.size()) * jackknife_error(replicates);
}

TestOutcome jackknife_test(double difference, std::span<const double> replicate_differences) {
  const double error = jackknife_error(replicate_differences);
  if (std::isnan(error) || sign_of(difference) == 0) return {};
  return {difference / error, two_sided_t(difference / error, replicate_differences.size() - 1)};
}

}  // namespace moot
