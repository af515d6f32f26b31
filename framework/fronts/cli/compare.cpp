#include "fronts/cli/commands.hpp"
#include "fronts/cli/common_flags.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/study_flags.hpp"

namespace moot::cli {
namespace {

int run_compare(const Arguments& arguments) {
  arguments.require("data");
  if (arguments.text("resume") == "-") throw WrongCall("--resume takes a file");
  const std::vector<std::string> defaults = {"forest-mean", "forest-elm", "qda-mean", "qda-elm",
                                             "auto"};
  const NamedSystems named =
      systems_of(arguments.operands.empty() ? defaults : arguments.operands, arguments);
  const Experiments experiments(arguments, named);
  show_results(arguments, with_progress([&] {
                 return run_comparison(named, experiments.all, arguments.text("resume"));
               }));
  return 0;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "[SYSTEM...] --data DATA...",
          "Cross-validate systems on the same folds, and test their differences",
          "moot compare qda-mean qda-ga qda-elm --data data.csv --report report.html",
          0,
          Command::any,
          experiment_flags() + judging_flags() +
              Flags{{"rope", "X",
                     "scores this close are practically equivalent, across data sets (0.01)"},
                    {"resume", "FILE", "keep finished folds here, and skip those that it has"}} +
              study_flags(),
          run_compare};
}

}  // namespace moot::cli
