#include "base/fail.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/study_flags.hpp"
#include "cli/sweep.hpp"
#include "config/spec.hpp"

namespace moot::cli {
namespace {

/// The list that was given to `compare` can be given here too. If no system has a measure, all are
/// kept for the library to refuse.
NamedSystems with_measures(const NamedSystems& all) {
  const auto has_measure = [](const System& system) { return !system.spec().measures.empty(); };
  if (std::ranges::none_of(all.systems, has_measure)) return all;
  NamedSystems kept;
  for (std::size_t s = 0; s < all.systems.size(); ++s) {
    if (has_measure(all.systems[s])) {
      kept.systems.push_back(all.systems[s]);
      kept.names.push_back(all.names[s]);
    } else {
      warn(fmt::format("{}: has no confidence measure, and is left out", all.names[s]));
    }
  }
  return kept;
}

std::string assess_trials(const NamedSystems& named, const Trials& trials) {
  std::size_t steps = 0;
  double work = 0;
  for (std::size_t t = 0; t < trials.all().size(); ++t) {
    steps += trials.splits(t);
    work += trials.splits(t) * trials.split_size(t);
  }
  Progress progress("folds", steps, work);
  return assessment_json(named.systems, named.names, trials.all(),
                         [&](std::size_t t) { progress.step(trials.split_size(t)); });
}

int run_assess(const Arguments& arguments) {
  arguments.require("data");
  const NamedSystems named = with_measures(swept_systems(arguments.operands, arguments));
  show_study(arguments, assess_trials(named, Trials(arguments)), reports::assessment_summary);
  return 0;
}

}  // namespace

Command assess_command() {
  return {"assess",
          "SYSTEM... --data DATA...",
          "Show how well confidence measures tell right votes from wrong ones",
          "moot assess qda-ga qda-ela qda-elm --data data.csv --report report.html",
          1,
          Command::any,
          trial_flags() + study_flags(),
          run_assess};
}

}  // namespace moot::cli
