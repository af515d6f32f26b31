#include "cli/study_flags.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/files.hpp"
#include "cli/common_flags.hpp"
#include "cli/read_flags.hpp"
#include "cli/sweep.hpp"
#include "cli/terminal.hpp"
#include "data/text/test_set.hpp"
#include "reports/escape.hpp"
#include "studies/study_json.hpp"

namespace moot::cli {
namespace {

std::vector<std::string> format_flags() { return {"json", "report", "csv", "markdown", "latex"}; }

}  // namespace

std::string terminal_text(const reports::Summary& summary) {
  std::string text;
  for (const reports::Table& table : summary.tables) {
    std::string alignment(table.name_columns, 'l');
    alignment.resize(table.header.size(), 'r');
    TextTable shown(table.header, alignment);
    for (const std::vector<std::string>& row : table.rows) shown.add(row);
    text += fmt::format("{}\n{}\n", printable(table.title), shown.text());
  }
  return fmt::format("{}{}\n{}\n", text, printable(summary.verdict.sentence),
                     printable(summary.verdict.detail));
}

Flags trial_flags() {
  return {{"data", "DATA", "the data sets", Flag::Takes::list},
          {"folds", "N", "folds of stratified cross-validation (10)"},
          {"test", "DATA", "in place of folds, test on this; once, or once for each data set",
           Flag::Takes::repeated},
          {"group", "COLUMN", "keep the rows of one group in one fold"},
          {"time-ordered", "", "test each run of rows after training on those before it"}};
}

Flags study_flags() {
  return Flags{set_flag(),
               sweep_flag(),
               report_flag(),
               json_flag(),
               {"csv", "FILE", "write a row for each data set and system"},
               {"markdown", "FILE", "write the tables as Markdown"},
               {"latex", "FILE", "write the tables as LaTeX"}} +
         read_flags();
}

Trials::Trials(const Arguments& arguments) {
  arguments.require("data");
  arguments.exclude({"test", "time-ordered", "group"});
  arguments.exclude({"test", "folds"});
  const std::vector<std::string> paths = arguments.list("data");
  const std::vector<std::string> tests = arguments.list("test");
  for (const std::string& path : std::span(paths).subspan(1)) {
    std::error_code failure;
    if (std::ranges::count(System::shipped(), path) > 0 &&
        !std::filesystem::exists(path, failure)) {
      throw UsageError(fmt::format("'{}' is a system; name the systems before --data", path));
    }
  }
  if (tests.size() > 1 && tests.size() != paths.size()) {
    throw UsageError(
        fmt::format("--test is given {} times, for {} data sets", tests.size(), paths.size()));
  }
  Protocol protocol{arguments.integer("folds", 10, 2), arguments.integer("repeats", 1, 1, 10'000),
                    seed_of(arguments), arguments.has("time-ordered")};
  std::vector<std::string> inputs = arguments.operands;
  inputs.insert(inputs.end(), paths.begin(), paths.end());
  inputs.insert(inputs.end(), tests.begin(), tests.end());
  std::vector<std::string> outputs = format_flags();
  outputs.emplace_back("resume");
  check_outputs(arguments, outputs, inputs);

  for (std::size_t d = 0; d < paths.size(); ++d) {
    const Dataset& data = data_.emplace_back(read_dataset(paths[d], read_options(arguments)));
    if (!tests.empty()) {
      protocol.test = &data_.emplace_back(
          read_test_set(tests[d % tests.size()], read_options(arguments), data));
    }
    trials_.push_back({&data, protocol});
    count_splits(data, protocol);
  }
}

std::size_t Trials::splits(std::size_t trial) const {
  return count_splits(*trials_[trial].data, trials_[trial].protocol);
}

double Trials::split_size(std::size_t trial) const {
  const Dataset& data = *trials_[trial].data;
  return data.rows() * std::sqrt(1.0 * data.columns.size() * data.classes.size());
}

void show_study(const Arguments& arguments, const std::string& results,
                reports::Summary (*summarise)(const Json&)) {
  const Json json = parse_results(results);
  const reports::Summary summary = summarise(json);
  std::string markdown =
      fmt::format("**{}** {}\n\n", reports::as_markdown(summary.verdict.sentence),
                  reports::as_markdown(summary.verdict.detail));
  std::string latex;
  for (const reports::Table& table : summary.tables) {
    markdown += reports::markdown_of(table);
    latex += reports::latex_of(table);
  }
  if (arguments.has("csv")) write_file(arguments.text("csv"), reports::results_csv(json));
  if (arguments.has("markdown")) write_file(arguments.text("markdown"), markdown);
  if (arguments.has("latex")) write_file(arguments.text("latex"), latex);
  const bool replaced = std::ranges::any_of(
      format_flags(), [&](const std::string& flag) { return arguments.text(flag) == "-"; });
  show_results(arguments, json, replaced ? "" : terminal_text(summary));
}

}  // namespace moot::cli
