#include "study/studies/pair_tests.hpp"

#include <cmath>

#include "core/statistics/across_sets.hpp"
#include "core/statistics/jackknife.hpp"

namespace moot {
namespace {

/// Each with Holm's correction for all of them.
std::vector<Json> outcomes_json(const std::vector<TestOutcome>& outcomes) {
  std::vector<double> p(outcomes.size());
  std::ranges::transform(outcomes, p.begin(), &TestOutcome::p);
  std::vector<Json> all;
  for (const double adjusted : holm_adjusted(p)) {
    const TestOutcome& outcome = outcomes[all.size()];
    all.push_back({{"statistic", outcome.statistic}, {"p", outcome.p}, {"p_holm", adjusted}});
  }
  return all;
}

TestOutcome paired_jackknife(const FoldScore& first, const FoldScore& second, double difference) {
  if (first.jackknife_replicates.size() != second.jackknife_replicates.size()) return {};
  std::vector<double> replicates(first.jackknife_replicates.size());
  std::ranges::transform(first.jackknife_replicates, second.jackknife_replicates,
                         replicates.begin(), std::minus());
  return jackknife_test(difference, replicates);
}

}  // namespace

PairTests::PairTests(const std::vector<std::string>& names, const Judging& judging)
    : names_(names),
      metric_(chosen_metric(judging)),
      rope_(judging.rope),
      has_control_(!judging.control.empty()) {
  const std::size_t control = std::ranges::find(names, judging.control) - names.begin();
  for (std::size_t a = 0; a < names.size(); ++a) {
    for (std::size_t b = a + 1; b < names.size(); ++b) {
      if (!has_control_ || a == control || b == control) pairs_.push_back({a, b});
    }
  }
}

std::vector<std::vector<double>> PairTests::differences(
    const std::vector<std::vector<double>>& scores) const {
  std::vector<std::vector<double>> all(pairs_.size());
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    for (const std::vector<double>& row : scores)
      all[i].push_back(row[pairs_[i][0]] - row[pairs_[i][1]]);
  }
  return all;
}

Json PairTests::pairs_json(const std::vector<std::vector<double>>& differences,
                           const std::vector<TestOutcome>& outcomes) const {
  Json pairs = Json::array();
  for (const Json& outcome : outcomes_json(outcomes)) {
    const auto [a, b] = pairs_[pairs.size()];
    const std::vector<double> known = defined_values(differences[pairs.size()]);
    std::array<std::size_t, 3> by_sign{};
    for (const double difference : known) ++by_sign[sign_of(metric_.as_loss(difference)) + 1];
    pairs.push_back({{"first", names_[a]},
                     {"second", names_[b]},
                     {"difference", mean_value(known)},
                     {"wins", by_sign[0]},
                     {"ties", by_sign[1]},
                     {"losses", by_sign[2]}});
    pairs.back().update(outcome);
  }
  return pairs;
}

Json PairTests::within(const ScoredExperiment& experiment) const {
  // Repeats on one test set reuse its rows, so they add no evidence.
  const bool is_single = experiment.has_one_test_set();
  std::vector<std::vector<double>> by_fold(is_single ? 1 : experiment.splits.size());
  for (std::size_t f = 0; f < by_fold.size(); ++f) {
    for (const FoldScore& score : experiment.splits[f].systems)
      by_fold[f].push_back(score.metric(metric_));
  }
  const std::vector<std::vector<double>> gaps = differences(by_fold);
  const std::vector<FoldScore>& first = experiment.splits[0].systems;
  const bool counts_rows = is_single && metric_.metric == Metric::error;
  std::vector<TestOutcome> outcomes;
  outcomes.reserve(pairs_.size());
  for (const auto [a, b] : pairs_) {
    const std::vector<double>& gap = gaps[outcomes.size()];
    outcomes.push_back(counts_rows ? mcnemar_test(first[a].lost_to.at(b), first[b].lost_to.at(a))
                       : is_single ? paired_jackknife(first[a], first[b], gap[0])
                                   : corrected_t_test(experiment.of_distinct_splits(gap),
                                                      experiment.test_ratio()));
  }
  Json pairs = pairs_json(gaps, outcomes);
  const Json& record = experiment.record;
  if (record["folds"] == 2 && record["repeats"] == 5 &&
      (record["splitting"] == "stratified" || record["splitting"] == "grouped")) {
    std::ranges::transform(gaps, outcomes.begin(), five_by_two_test);
    const std::vector<Json> tested = outcomes_json(outcomes);
    for (std::size_t i = 0; i < tested.size(); ++i) pairs[i]["5x2cv_f"] = tested[i];
  }
  return {{"test", counts_rows ? "mcnemar"
                   : is_single ? "jackknife"
                               : "corrected_t"},
          {"pairs", pairs}};
}

Json PairTests::across(const std::vector<std::vector<double>>& scores) const {
  const std::vector<std::vector<double>> gaps = differences(scores);
  std::vector<TestOutcome> outcomes(gaps.size());
  std::ranges::transform(gaps, outcomes.begin(), wilcoxon_test);
  const TestOutcome friedman = friedman_test(scores);
  Json significance = {{"friedman", {{"statistic", friedman.statistic}, {"p", friedman.p}}},
                       {"test", "wilcoxon"},
                       {"pairs", pairs_json(gaps, outcomes)},
                       {"rope", rope_}};
  const std::vector<std::array<double, 3>> chances = bayesian_signed_rank(gaps, rope_);
  for (std::size_t i = 0; i < chances.size(); ++i) {
    const auto [lower, within, higher] = chances[i];
    significance["pairs"][i]["bayesian"] = {{"first", metric_.higher_is_better ? higher : lower},
                                            {"equivalent", within},
                                            {"second", metric_.higher_is_better ? lower : higher}};
  }
  add_rank_tests(significance, scores);
  return significance;
}

void PairTests::add_rank_tests(Json& significance,
                               const std::vector<std::vector<double>>& scores) const {
  // With fewer, average ranks are too far from normal.
  constexpr std::size_t least_sets_for_ranks = 5;
  const RankTests tests(names_.size(), scores.size());
  std::vector<std::vector<double>> ranks;
  for (std::vector<double> row : scores) {
    for (double& score : row) score = metric_.as_loss(score);
    ranks.push_back(ranks_of(row));
  }
  std::vector<TestOutcome> outcomes;
  for (const std::vector<double>& gap : differences(ranks)) {
    significance["pairs"][outcomes.size()]["p_nemenyi"] = tests.nemenyi_p(mean_value(gap));
    outcomes.push_back(tests.z_test(mean_value(gap)));
  }
  const std::vector<Json> tested = outcomes_json(outcomes);
  for (std::size_t i = 0; i < tested.size(); ++i) significance["pairs"][i]["ranks"] = tested[i];
  significance["critical_difference"] = tests.critical_difference();

  // Even a win on every set has a p-value of 2 / 2^sets, which Holm multiplies by the pairs.
  const bool wilcoxon_can_tell =
      pairs_.size() * std::exp2(1.0 - scores.size()) < significance_level;
  const bool ranks_can_tell = names_.size() > 2 && scores.size() >= least_sets_for_ranks;
  significance["verdict_by"] = ranks_can_tell && has_control_ ? Json("ranks")
                               : wilcoxon_can_tell            ? Json("wilcoxon")
                               : ranks_can_tell               ? Json("nemenyi")
                                                              : Json();
}

}  // namespace moot
