#include "fronts/cli/commands.hpp"
#include "fronts/cli/showing.hpp"
#include "moot/host/predict_file.hpp"
#include "study/options/read_flags.hpp"

namespace moot::cli {
namespace {

int run_predict(const Arguments& arguments) {
  const Model model = Model::load(arguments.operands[0], registry_of(arguments));
  PredictOptions options{read_options(arguments),
                         arguments.text("output", "-"),
                         arguments.list("keep"),
                         arguments.has("explain"),
                         {.by_class = arguments.has("by-class")},
                         arguments.has("skip-bad-rows"),
                         arguments.has("verbatim"),
                         arguments.integer("reasons", 0)};
  if (arguments.has("reject-below"))
    options.decision.reject_below = arguments.number("reject-below", 0, 0, 1);
  if (arguments.has("coverage")) options.decision.coverage = arguments.number("coverage", 0, 0, 1);
  std::vector<std::string> inputs = arguments.operands;
  if (arguments.has("loss")) {
    options.decision.loss =
        read_loss_matrix(inputs.emplace_back(arguments.text("loss")), model.classes());
  }
  check_outputs(arguments, {"output"}, inputs);
  predict_file(model, arguments.operands[1], options);
  return 0;
}

}  // namespace

Command predict_command() {
  return {
      "predict",
      "MODEL DATA",
      "Write a model's prediction and probabilities for each row",
      "moot predict model.moot new.csv --keep id -o answers.csv",
      2,
      2,
      Flags{{"output,o", "FILE", "CSV, or by its name .tsv, .jsonl or .parquet (standard output)"},
            {"explain", "", "add each member's vote, confidence, weight and probabilities"},
            {"reasons", "N", "add the N columns that most moved each answer, and by how much"},
            {"reject-below", "P", "answer \"don't know\", an empty cell, if no class reaches P"},
            {"loss", "FILE", "answer with the least expected loss; rows are the true classes"},
            {"coverage", "P", "add a set of classes that holds the true one in this share of rows"},
            {"by-class", "", "make that share hold within each class"},
            {"keep", "COLUMN", "columns to carry to the output, such as an id", Flag::Takes::list},
            skip_bad_rows_flag(),
            verbatim_flag()} +
          read_flags(),
      run_predict};
}

}  // namespace moot::cli
