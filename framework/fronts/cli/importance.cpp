#include "fronts/cli/commands.hpp"
#include "fronts/cli/labelled_rows.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/showing.hpp"
#include "study/options/read_flags.hpp"
#include "study/options/study_flags.hpp"

namespace moot::cli {
namespace {

int run_importance(const Arguments& arguments) {
  ImportanceOptions options{.metric = arguments.text("metric"),
                            .loss = arguments.text("loss"),
                            .seed = seed_of(arguments)};
  options.repeats = arguments.integer("repeats", options.repeats, 1, 10'000);
  options.rows = arguments.integer("rows", options.rows, 2);
  check_study_outputs(arguments, arguments.operands);
  const LabelledRows labelled(arguments);
  show_results(arguments, with_progress([&] {
                 return permutation_importance(labelled.models[0], labelled.truth(), options);
               }));
  return 0;
}

}  // namespace

Command importance_command() {
  return {"importance",
          "MODEL DATA",
          "Show how much worse a model gets when each column is shuffled",
          "moot importance model.moot test.csv --metric average_precision",
          2,
          2,
          Flags{{"metric", "NAME", "what gets worse, as for compare (log_loss)"},
                {"loss", "FILE", "a loss matrix, for the metric cost"},
                {"repeats", "N", "shuffles of each column (5)"},
                {"rows", "N", "of more rows, draw this many (10000)"}} +
              scoring_flags() + output_flags() + read_flags(),
          run_importance};
}

}  // namespace moot::cli
