#include "system/model/tuning.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "core/statistics/prediction_tally.hpp"
#include "core/statistics/significance.hpp"
#include "data/positive.hpp"
#include "system/model/model_fit.hpp"

namespace moot {
namespace {

/// The Brier score tells candidates apart with less noise than the error does, and unlike the log
/// loss it is not ruled by the few rows on which a vote has given the truth nothing.
const MetricInfo& tuning_metric(const SystemSpec& system) {
  const DecisionSpec& decision = system.decision;
  const bool has_losses =
      !decision.loss_file.empty() || !decision.loss_rows.empty() || !decision.named_losses.empty();
  return info_of(system.metric.value_or(
      decision.maximise.value_or(has_losses ? Metric::cost : Metric::brier)));
}

/// NaN where the metric is undefined on these rows.
double loss_on(const Model& model, const WeightedRows& rows, const MetricInfo& metric) {
  const Dataset& data = *rows.data;
  const std::vector<std::string>& classes = model.classes();
  const std::vector<double> probabilities =
      model.predict(BoundRows(data, model.schema(), rows.numbers).rows());
  std::vector<std::size_t> places;
  places.reserve(data.classes.size());
  for (const std::string& label : data.classes) places.push_back(model.find_class(label));
  Scorecard card;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const std::span<const double> own(&probabilities[r * classes.size()], classes.size());
    const std::size_t label = places[data.labels[rows.numbers[r]]];
    const std::optional<std::size_t> answer = model.decision().decide(own);
    card.add({own, label, answer, model.decision().cost(label, answer),
              rows.weights.empty() ? 1 : rows.weights[r]});
  }
  const std::string& named = model.system().spec().decision.positive;
  const Positive positive = positive_class(classes, data.positive.empty() ? named : data.positive,
                                           rows_by_class(data, classes), data.source);
  return metric.as_loss(card.score(metric.metric, positive));
}

}  // namespace

std::vector<std::vector<std::size_t>> systems_by_team(std::span<const System> systems) {
  std::vector<std::vector<std::size_t>> by_team;
  for (std::size_t s = 0; s < systems.size(); ++s) {
    auto group = std::ranges::find(by_team, systems[s].spec().team_key, [&](const auto& sharing) {
      return systems[sharing[0]].spec().team_key;
    });
    (group == by_team.end() ? by_team.emplace_back() : *group).push_back(s);
  }
  return by_team;
}

bool any_needs_validation(std::span<const System> systems, std::span<const std::size_t> places) {
  return std::ranges::any_of(places,
                             [&](std::size_t s) { return systems[s].spec().needs_validation(); });
}

Tuning::Tuning(const System& system, const WeightedRows& rows, const FitSettings& settings)
    : system_(system),
      rows_(rows),
      settings_(settings),
      candidates_(system.spec().candidates),
      losses_(candidates_.size(), HUGE_VAL) {
  constexpr std::size_t folds = 5;
  if (candidates_.size() < 2) return;
  folds_ = Folds::of(rows.rule, rows.labels(), folds, Random(settings.seed, Draw::tuning));
  if (folds_.empty()) {
    warn(fmt::format("{}: tune: {} has too few rows or groups for folds, so the first values serve",
                     system.source(), rows.data->source));
    return;
  }
  untried_ = systems_by_team(candidates_);
  std::ranges::reverse(untried_);
}

bool Tuning::try_next_team() {
  if (untried_.empty()) return false;
  const std::vector<std::size_t>& sharing = untried_.back();
  std::vector<std::vector<double>> losses(sharing.size(), std::vector<double>(folds_.size()));
  const auto score_fold = [&](std::size_t f) {
    const Fold fold = folds_.at(f);
    const WeightedRows training = rows_.part(fold.training);
    const WeightedRows test = rows_.part(fold.test);
    const FittedTeam team = fit_team(candidates_[sharing[0]], training, settings_,
                                     any_needs_validation(candidates_, sharing));
    parallel_for(sharing.size(), [&](std::size_t i) {
      losses[i][f] =
          loss_on(fit_compared_model(candidates_[sharing[i]], team, training, settings_, ""), test,
                  tuning_metric(system_.spec()));
    });
  };
  {
    const CallScope quiet = without_warnings();
    parallel_for(folds_.size(), score_fold);
  }
  for (std::size_t i = 0; i < sharing.size(); ++i) {
    const double mean = mean_value(defined_values(losses[i]));
    if (!std::isnan(mean)) losses_[sharing[i]] = mean;
  }
  untried_.pop_back();
  if (untried_.empty() && std::ranges::count(losses_, losses_[0]) == std::ssize(losses_)) {
    warn(
        fmt::format("{}: tune: no value changes the score on inner folds, so the first ones serve; "
                    "a setting that acts only along a stream needs {}",
                    system_.source(), option("sweep")));
  }
  return true;
}

const System& Tuning::best() const {
  if (candidates_.empty()) return system_;
  return candidates_[std::ranges::min_element(losses_) - losses_.begin()];
}

System tuned(const System& system, const WeightedRows& rows, const FitSettings& settings) {
  Tuning tuning(system, rows, settings);
  while (tuning.try_next_team()) check_interrupt();
  return tuning.best();
}

}  // namespace moot
