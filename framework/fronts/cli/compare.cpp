#include "fronts/cli/commands.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/showing.hpp"
#include "study/options/study_flags.hpp"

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
          compare_flags(),
          run_compare};
}

}  // namespace moot::cli
