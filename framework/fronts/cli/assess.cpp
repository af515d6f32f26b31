#include <fmt/format.h>

#include <algorithm>

#include "fronts/cli/commands.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/showing.hpp"
#include "study/options/study_flags.hpp"

namespace moot::cli {
namespace {

/// The list that was given to `compare` can be given here too. If no system has a measure, all are
/// kept for the library to refuse.
NamedSystems with_measures(const NamedSystems& all) {
  if (std::ranges::none_of(all.systems, &System::has_confidence)) return all;
  NamedSystems kept;
  for (std::size_t s = 0; s < all.systems.size(); ++s) {
    if (all.systems[s].has_confidence()) {
      kept.systems.push_back(all.systems[s]);
      kept.names.push_back(all.names[s]);
    } else {
      fmt::print(stderr, "moot: warning: {}: has no confidence measure, and is left out\n",
                 all.names[s]);
    }
  }
  return kept;
}

int run_assess(const Arguments& arguments) {
  arguments.require("data");
  const NamedSystems named = with_measures(systems_of(arguments.operands, arguments));
  const Experiments experiments(arguments, named);
  show_results(arguments, with_progress([&] { return run_assessment(named, experiments.all); }));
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
          experiment_flags() + study_flags(),
          run_assess};
}

}  // namespace moot::cli
