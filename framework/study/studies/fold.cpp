#include "study/studies/fold.hpp"

#include "core/base/stopwatch.hpp"
#include "data/input_watch.hpp"
#include "data/labels.hpp"
#include "system/model/model_fit.hpp"
#include "system/model/tuning.hpp"

namespace moot {

double FittedSystem::predict(std::size_t first, std::size_t count, const Outputs& outputs) const {
  if (shared != nullptr && count == test_rows.count) {
    if (!*shared) shared->emplace(team_of(model), test_rows);
    return (*shared)->predict(model, outputs);
  }
  const Stopwatch clock;
  model.predict(slice(test_rows, model.schema().inputs.size(), first, count), outputs);
  return clock.seconds();
}

void fit_systems(std::span<const System> asked, const Dataset& data, const Split& split,
                 const std::function<void(const FittedSystem&)>& visit, const std::string& loss) {
  const Dataset& training = *split.training.data;
  const std::vector<std::string> test_classes =
      spelled_as(training.classes, split.test_data->classes);
  FitSettings settings{split.seed, test_classes};
  // Folds in files of their own may each lack a class, but all their models have the same.
  for (const GivenSplit& given : data.splits) {
    for (const auto& part : {given.training_data, given.test_data}) {
      if (part)
        std::ranges::copy(spelled_as(training.classes, part->classes),
                          std::back_inserter(settings.classes));
    }
  }
  settings.pool_claims(asked, training);
  std::vector<System> systems;
  std::vector<double> tuning_seconds;
  for (const System& system : asked) {
    const Stopwatch clock;
    systems.push_back(tuned(system, split.training, settings));
    tuning_seconds.push_back(clock.seconds());
  }

  const std::vector<std::vector<std::size_t>> by_team = systems_by_team(systems);
  for (const std::vector<std::size_t>& sharing : by_team) {
    const bool validates = any_needs_validation(systems, sharing);
    const Stopwatch team_clock;
    const FittedTeam fitted = fit_team(systems[sharing[0]], split.training, settings, validates);
    const double team_seconds = team_clock.seconds();

    const BoundRows test(*split.test_data, fitted.team->encoder.schema, split.test);
    std::vector<std::int32_t> labels;
    for (const std::uint32_t row : split.test)
      labels.push_back(
          find_class(fitted.team->classes, test_classes[split.test_data->labels[row]]));
    if (split.test_data != &training && &sharing == &by_team.front()) {
      InputWatch watch(fitted.team->encoder.schema, fitted.team->encoder.columns);
      watch.add(test.rows());
      watch.warn_of_findings(split.test_data->source);
    }
    std::optional<SharedAnswers> shared;
    for (const std::size_t s : sharing) {
      const Stopwatch clock;
      const Model model = fit_compared_model(systems[s], fitted, split.training, settings, loss);
      const double unneeded = systems[s].spec().needs_validation() ? 0 : fitted.validation_seconds;
      const double seconds = tuning_seconds[s] + team_seconds - unneeded + clock.seconds();
      const bool shares = sharing.size() > 1 && SharedAnswers::suits(model, labels.size());
      visit({s, model, seconds, test.rows(), labels, shares ? &shared : nullptr});
    }
  }
}

}  // namespace moot
