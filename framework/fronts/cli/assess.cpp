#include "fronts/cli/commands.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/showing.hpp"
#include "study/options/study_flags.hpp"

namespace moot::cli {
namespace {

int run_assess(const Arguments& arguments) {
  arguments.require("data");
  const NamedSystems named = systems_of(arguments.operands, arguments);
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
