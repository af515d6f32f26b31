#include "fronts/cli/commands.hpp"
#include "fronts/cli/labelled_rows.hpp"
#include "fronts/cli/showing.hpp"
#include "study/options/read_flags.hpp"
#include "study/options/study_flags.hpp"

namespace moot::cli {
namespace {

int run_evaluate(const Arguments& arguments) {
  const Judging judging = judging_of(arguments);
  check_study_outputs(arguments, arguments.operands);
  const LabelledRows labelled(arguments);
  show_results(arguments, evaluate(labelled.models, labelled.truth(), judging));
  return 0;
}

}  // namespace

Command evaluate_command() {
  return {"evaluate",
          "MODEL... DATA",
          "Score saved models on labelled rows, side by side",
          "moot evaluate old.moot new.moot test.csv --metric auc --report report.html",
          2,
          Command::any,
          judging_flags() + scoring_flags() + output_flags() + read_flags(),
          run_evaluate};
}

}  // namespace moot::cli
