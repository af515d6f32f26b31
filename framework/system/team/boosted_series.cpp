#include "system/team/boosted_series.hpp"

#include <cmath>
#include <numeric>

#include "system/team/training_set.hpp"

namespace moot {
namespace {

/// SAMME's weights of the training rows. They average 1.
class BoostingWeights {
 public:
  BoostingWeights(const TrainingSet& set, const RowNumbers& rows)
      : rows_(rows),
        labels_(picked(set.labels(), rows)),
        classes_(set.context().classes.size()),
        given_(set.weights_of(rows)),
        weights_(rows.size(), 1.0) {
    const double total = std::accumulate(given_.begin(), given_.end(), 0.0);
    for (double& weight : given_) weight = total > 0 ? weight * rows.size() / total : 1;
  }

  /// Scales a member's row counts by the present weights, keeping their total.
  void weigh(std::vector<double>& counts) const {
    double before = 0;
    double after = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      before += counts[rows_[i]];
      after += counts[rows_[i]] *= weights_[i];
    }
    for (const std::uint32_t row : rows_) counts[row] *= before / after;
  }

  /// Takes the latest member's votes, every `stride`-th of `votes`. Reweighs the rows, and returns
  /// that member's weight.
  double learn(std::span<const std::int32_t> votes, std::size_t stride) {
    // Without a floor, a row that is always right would vanish from a long series.
    constexpr double least_weight = 1e-100;
    const auto n = static_cast<double>(rows_.size());
    const auto is_wrong = [&](std::size_t i) { return votes[i * stride] != labels_[i]; };
    double wrong = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i)
      wrong += is_wrong(i) ? given_[i] * weights_[i] : 0;
    // A team's size is fixed, so where SAMME would stop, at a member that is perfect or no better
    // than chance, the row weights start afresh. A perfect member counts as half a row wrong.
    const double error = (wrong > 0 ? wrong : 0.5) / n;
    const double odds = (1 - error) / error * (classes_ - 1.0);
    if (wrong == 0 || !(odds > 1)) {
      std::ranges::fill(weights_, 1.0);
      return odds > 1 ? std::log(odds) : 0;
    }
    const double mean = (n - wrong + wrong * odds) / n;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      weights_[i] = std::max(least_weight, weights_[i] * (is_wrong(i) ? odds : 1) / mean);
    }
    return std::log(odds);
  }

 private:
  const RowNumbers& rows_;
  std::vector<std::int32_t> labels_;
  std::size_t classes_;
  /// The data's own row weights, brought to average 1.
  std::vector<double> given_;
  std::vector<double> weights_;
};

}  // namespace

FittedLearner fit_boosted_series(std::span<const MemberPlan> plans, const FitRows& rows) {
  BoostingWeights boosting(rows.set, rows.places);
  // Each member is needed whole before the next starts, so none can wait for a common length.
  FitRows boosted = rows;
  boosted.stopping_rows = nullptr;
  boosted.reweigh = [&](std::vector<double>& counts) { boosting.weigh(counts); };
  Learners series;
  std::vector<FittedMember> all;
  for (const MemberPlan& plan : plans) {
    auto [learner, fitted] = fit_member(plan, boosted);
    const double weight =
        rows.places.empty()
            ? 1
            : boosting.learn(rows.set.answers_of(*learner, rows.places).votes, fitted.size());
    for (FittedMember& member : fitted) all.push_back({weight, std::move(member.drawn)});
    series.push_back(std::move(learner));
  }
  // Boosted members weigh 1 on average, as the members of other entries do.
  double total = 0;
  for (const FittedMember& member : all) total += member.weight;
  for (FittedMember& member : all)
    member.weight = total > 0 ? member.weight * all.size() / total : 1;
  return {std::make_unique<BoostedSeries>(std::move(series)), std::move(all)};
}

}  // namespace moot
