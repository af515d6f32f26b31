#include "core/statistics/ranking.hpp"

#include <algorithm>
#include <cmath>

namespace moot {
namespace {

/// Joins each step to the one before it where belongs(before, step) holds.
template <class Belongs>
void join_steps(std::vector<Ranking::Step>& steps, const Belongs& belongs) {
  std::size_t kept = 0;
  for (const Ranking::Step step : steps) {
    if (kept == 0 || !belongs(steps[kept - 1], step)) {
      steps[kept++] = step;
      continue;
    }
    Ranking::Step& joined = steps[kept - 1];
    joined.positives += step.positives;
    joined.negatives += step.negatives;
    joined.probability += (step.probability - joined.probability) * step.weight() / joined.weight();
  }
  steps.resize(kept);
}

}  // namespace

std::size_t percent_reached(double probability) {
  const double nearest = std::min(std::round(probability * 100), 100.0);
  return static_cast<std::size_t>(probability < nearest / 100 ? nearest - 1 : nearest);
}

void Ranking::consolidate(std::size_t most) {
  std::ranges::sort(steps_, std::greater(), &Step::probability);
  join_steps(steps_, [](const Step& a, const Step& b) { return a.probability == b.probability; });
  if (steps_.size() <= most) return;
  // Each kind of row has its own limit, so that the few of a rare class keep their places.
  const Step all = total();
  const double share = 4.0 / most;
  join_steps(steps_, [&](const Step& a, const Step& b) {
    return a.positives + b.positives <= share * all.positives &&
           a.negatives + b.negatives <= share * all.negatives &&
           percent_reached(a.probability) == percent_reached(b.probability);
  });
}

Ranking::Step Ranking::total() const {
  Step all;
  for (const Step& step : steps_) {
    all.positives += step.positives;
    all.negatives += step.negatives;
  }
  return all;
}

double Ranking::auc() const {
  Step above;
  double area = 0;
  for (const Step& step : steps_) {
    area += step.negatives * (above.positives + step.positives / 2);
    above.positives += step.positives;
    above.negatives += step.negatives;
  }
  return area / (above.positives * above.negatives);
}

double Ranking::average_precision() const {
  Step reached;
  double sum = 0;
  for (const Step& step : steps_) {
    reached.positives += step.positives;
    reached.negatives += step.negatives;
    sum += step.positives * reached.positives / reached.weight();
  }
  return sum / reached.positives;
}

void ClassRankings::add(std::span<const double> probabilities, std::size_t label, double weight) {
  // Joining cannot go below a step for each per cent.
  constexpr std::size_t least_steps = 512;
  if (weight == 0) return;
  while (rankings_.size() < std::max(probabilities.size(), label + 1)) {
    rankings_.emplace_back();
    if (weight_ > 0) rankings_.back().add(0, false, weight_);
  }
  const std::size_t most = std::max(most_cells_ / rankings_.size(), least_steps);
  for (std::size_t k = 0; k < rankings_.size(); ++k) {
    if (rankings_[k].steps().size() >= most) rankings_[k].consolidate(most / 2);
    rankings_[k].add(k < probabilities.size() ? probabilities[k] : 0, k == label, weight);
  }
  weight_ += weight;
  is_consolidated_ = false;
}

const Ranking& ClassRankings::of(std::size_t k) {
  if (k >= rankings_.size()) rankings_.resize(k + 1);
  for (std::size_t i = 0; i < rankings_.size() && !is_consolidated_; ++i)
    rankings_[i].consolidate();
  is_consolidated_ = true;
  return rankings_[k];
}

double ClassRankings::score(Metric metric, Positive positive) {
  const auto score_of = [&](std::size_t k) {
    return metric == Metric::auc ? of(k).auc() : of(k).average_precision();
  };
  if (positive && (metric != Metric::auc || rankings_.size() <= 2)) return score_of(*positive);
  double sum = 0;
  double classes = 0;
  for (std::size_t k = 0; k < rankings_.size(); ++k) {
    const double value = score_of(k);
    sum += std::isnan(value) ? 0 : value;
    classes += std::isnan(value) ? 0 : 1;
  }
  return sum / classes;
}

}  // namespace moot
