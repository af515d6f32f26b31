#include "system/combine/cross_fitting.hpp"

#include "core/base/parallel.hpp"

namespace moot {
namespace {

bool learns_nearness(const SystemSpec& system) {
  const Component* neighbourhood = system.neighbourhood.component.get();
  return neighbourhood != nullptr && neighbourhood->neighbourhood.fit != nullptr &&
         (neighbourhood->neighbourhood.flags & MOOT_IGNORES_LABELS) == 0;
}

/// The labels can also reach a measure through its neighbours.
bool ignores_labels(const ComponentSpec& measure, const SystemSpec& system) {
  return (measure.component->confidence.flags & MOOT_IGNORES_LABELS) != 0 &&
         !learns_nearness(system);
}

/// Presents rows as new ones come: with no labels and no numbers.
BlockRows as_new_rows(const Validation& rows) {
  return {rows.rows(), rows.features.data(), rows.votes.data(), rows.degrees.data()};
}

}  // namespace

bool needs_cross_fitting(const SystemSpec& system, const Validation& validation) {
  return std::ranges::any_of(system.measures, [&](const ComponentSpec& measure) {
    const moot_confidence& table = measure.component->confidence;
    // A static measure gives all rows the same confidence, which cannot tell of any one label.
    if ((table.flags & MOOT_STATIC) != 0 || ignores_labels(measure, system)) return false;
    return table.fit != nullptr || learns_nearness(system) || !validation.rule.groups.empty();
  });
}

std::vector<double> cross_fitted_confidences(const Combiner& fitted, const Validation& validation) {
  constexpr std::size_t count = 5;
  const Team& team = fitted.team();
  // Every row needs a confidence, the earliest too, so these folds follow only the groups.
  const Folds folds = Folds::of({validation.rule.groups}, validation.labels, count,
                                Random(team.seed, Draw::cross_fitting));
  std::vector<double> confidences(folds.empty() ? 0 : validation.votes.size());
  const CallScope quiet = without_warnings();
  parallel_for(folds.size(), [&](std::size_t f) {
    const Fold fold = folds.at(f);
    Combiner copy(fitted.system(), team, Combiner::Parts::measures_alone);
    copy.fit(validation.part(fold.training));
    const Validation held = validation.part(fold.test);
    LiveBlock live;
    live.open(copy, as_new_rows(held));
    put_rows(live.confidences(), team.members(), fold.test, confidences);
  });
  return confidences;
}

CrossFittedAnswers cross_fitted_answers(const Combiner& fitted, const Validation& validation) {
  constexpr std::size_t count = 5;
  const Team& team = fitted.team();
  const std::size_t members = team.members();
  const std::size_t classes = team.classes.size();
  const RowNumbers numbers = first_rows(validation.rows());
  // Confidences that owe nothing to the labels serve every fold as they are.
  const bool refits_measures = !std::ranges::all_of(
      fitted.system().measures,
      [&](const ComponentSpec& measure) { return ignores_labels(measure, fitted.system()); });
  LiveBlock whole;
  whole.open(fitted, rows_of(validation, numbers.data()));
  const double* scored = refits_measures ? nullptr : whole.confidences();
  const std::span confidences(scored, scored != nullptr ? validation.votes.size() : 0);

  const Folds folds = Folds::of(validation.rule, strata_for_scoring(validation.labels), count,
                                Random(team.seed, Draw::scoring));
  std::vector<double> answers(validation.rows() * classes);
  const CallScope quiet = without_warnings();
  parallel_for(folds.size(), [&](std::size_t f) {
    const Fold fold = folds.at(f);
    Combiner copy(fitted.system(), team,
                  refits_measures ? Combiner::Parts::all : Combiner::Parts::aggregator_alone);
    copy.fit(validation.part(fold.training), picked_rows(confidences, members, fold.training));
    const Validation held = validation.part(fold.test);
    LiveBlock live;
    live.open(copy, as_new_rows(held));
    live.take_confidences(picked_rows(confidences, members, fold.test));
    std::vector<double> probabilities(fold.test.size() * classes);
    copy.combine(live, probabilities.data(), nullptr);
    put_rows(probabilities.data(), classes, fold.test, answers);
  });
  RowNumbers answered = folds.tested_rows();
  return {answered, picked_rows(answers, classes, answered)};
}

}  // namespace moot
