#include "moot/host/compare.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "cli/commands.hpp"
#include "cli/common_flags.hpp"
#include "cli/read_flags.hpp"
#include "cli/terminal.hpp"
#include "config/spec.hpp"
#include "evaluation/test_set.hpp"

namespace moot::cli {
namespace {

std::string percent(double rate) { return fmt::format("{:.2f}", 100 * rate); }

std::string spread_of(const Result& result) {
  if (result.fold_errors.size() < 2) return "";
  double squares = 0;
  for (const double error : result.fold_errors) squares += std::pow(error - result.error, 2);
  return "± " + percent(std::sqrt(squares / (result.fold_errors.size() - 1)));
}

std::string results_text(const Dataset& data, const std::vector<Result>& results) {
  TextTable table(
      {"system", "error %", "", "log loss", "fit s", "predict s", "best member %", "oracle %"},
      "lrlrrrrr");
  for (const Result& result : results) {
    table.add({result.system, percent(result.error), spread_of(result),
               fmt::format("{:.4f}", result.log_loss), fmt::format("{:.2f}", result.fit_seconds),
               fmt::format("{:.2f}", result.predict_seconds), percent(result.best_member_error),
               percent(result.oracle_error)});
  }
  table.add({"majority class", percent(results[0].majority_error)});
  return fmt::format("{}: {} rows, {} classes\n{}\n", printable(data.source), data.rows(),
                     data.classes.size(), table.text());
}

int run_compare(const Arguments& arguments) {
  arguments.require("data");
  arguments.exclude({"test", "time-ordered", "group"});
  arguments.exclude({"test", "folds"});
  Protocol protocol{arguments.integer("folds", 10, 2), arguments.integer("repeats", 1, 1, 10'000),
                    seed_of(arguments), arguments.has("time-ordered")};
  const std::vector<std::string> defaults = {"forest-mean", "forest-elm", "qda-mean", "qda-elm",
                                             "auto"};
  const std::vector<System> systems =
      load_systems(arguments.operands.empty() ? defaults : arguments.operands,
                   registry_of(arguments), arguments.list("set"));
  check_outputs(arguments, {"json"}, arguments.list("data"));

  Json json = {{"results", Json::array()}};
  std::string text;
  for (const std::string& path : arguments.list("data")) {
    const Dataset data = read_dataset(path, read_options(arguments));
    std::optional<Dataset> test;
    if (arguments.has("test"))
      test = read_test_set(arguments.text("test"), read_options(arguments), data);
    protocol.test = test ? &*test : nullptr;
    const std::vector<Result> results = compare(systems, data, protocol);
    text += results_text(data, results);
    for (const Result& result : results) {
      json["results"].push_back({{"data", path},
                                 {"system", result.system},
                                 {"error", result.error},
                                 {"log_loss", result.log_loss},
                                 {"fold_errors", result.fold_errors},
                                 {"fit_seconds", result.fit_seconds},
                                 {"predict_seconds", result.predict_seconds},
                                 {"majority_error", result.majority_error},
                                 {"best_member_error", result.best_member_error},
                                 {"oracle_error", result.oracle_error}});
    }
  }
  show_results(arguments, json, text);
  return 0;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "[SYSTEM...] --data DATA...",
          "Cross-validate systems on the same folds",
          "moot compare qda-mean qda-ga qda-elm --data data.csv",
          0,
          Command::any,
          Flags{{"data", "DATA", "the data sets", Flag::Takes::list},
                {"folds", "N", "folds of stratified cross-validation (10)"},
                {"repeats", "N", "repeat with other folds and seeds (1)"},
                {"test", "DATA", "in place of folds, train on all the data and test on this"},
                {"group", "COLUMN", "keep the rows of one group in one fold"},
                {"time-ordered", "", "test each run of rows after training on those before it"},
                set_flag(),
                json_flag()} +
              read_flags(),
          run_compare};
}

}  // namespace moot::cli
