#include "study/options/study_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "moot/host/output.hpp"
#include "study/options/common_flags.hpp"
#include "study/options/read_flags.hpp"

namespace moot {

Flag sweep_flag() {
  return {"sweep", "KEY=A,B,C", "try each value of a setting; repeat it for a grid",
          Flag::Takes::repeated};
}

Flags experiment_flags() {
  return training_flags() +
         Flags{{"data", "DATA", "the data sets", Flag::Takes::list},
               {"folds", "N", "folds of stratified cross-validation (10)"},
               {"holdout", "F", "in place of folds, test on this share of the rows"},
               {"fold-column", "COLUMN", "take each row's fold from this column"},
               {"test", "DATA", "in place of folds, test on this; once, or once for each data set",
                Flag::Takes::repeated},
               {"repeats", "N", "repeat with other folds and seeds (1)"},
               {"group-duplicates", "", "keep identical rows in one fold"},
               {"time-ordered", "", "test each run of rows after training on those before it"}} +
         split_rule_flags();
}

Flags output_flags() {
  return {report_flag(),
          json_flag(),
          {"csv", "FILE", "write the exact figures, a row for each result"},
          {"markdown", "FILE", "write the tables as Markdown"},
          {"latex", "FILE", "write the tables as LaTeX"},
          {"figures", "DIR", "write each chart of the report as an SVG file"}};
}

Flags study_flags() { return Flags{set_flag(), sweep_flag()} + output_flags() + read_flags(); }

Flag control_flag() {
  return {"control", "SYSTEM", "test the others against this one, in place of every pair"};
}

Flag rope_flag() {
  return {"rope", "X", "scores this close are practically equivalent, across data sets (0.01)"};
}

Flags judging_flags() {
  return {metric_flag(),
          {"loss", "FILE", "a loss matrix: answer with the least expected loss, and rank by cost"},
          control_flag(),
          {"by", "COLUMN", "also score each value or range of these columns", Flag::Takes::list},
          {"predictions", "FILE", "write every answer, with its row and fold"}};
}

Flags compare_flags() {
  return experiment_flags() + judging_flags() +
         Flags{rope_flag(),
               {"resume", "FILE", "keep finished folds here, and skip those that it has"}} +
         study_flags();
}

Flags simulate_flags() {
  return {{"scenario", "NAME", "stationary, slow, abrupt, crossing, or a JSON file"},
          {"steps", "T", "rows in a run (1000)"},
          {"runs", "R", "independent runs (100)"},
          {"train-rows", "N", "rows to train on, drawn at time 0 for each run (100)"},
          set_flag(),
          sweep_flag(),
          report_flag(),
          json_flag()};
}

SimulationPlan simulation_plan(const Arguments& arguments) {
  arguments.require("scenario");
  const SimulationPlan defaults;
  return {arguments.text("scenario"), arguments.integer("steps", defaults.steps, 1),
          arguments.integer("runs", defaults.runs, 1),
          arguments.integer("train-rows", defaults.training_rows, 0, 10'000'000),
          seed_of(arguments)};
}

Judging judging_of(const Arguments& arguments) {
  const bool draws = arguments.has("report") || arguments.has("figures");
  return {arguments.text("metric"),     arguments.text("loss"),
          arguments.text("control"),    arguments.number("rope", Judging().rope, 1e-12, 1e12),
          arguments.has("predictions"), draws,
          arguments.list("by"),         draws};
}

void check_study_outputs(const Arguments& arguments, std::vector<std::string> inputs) {
  if (arguments.has("loss")) inputs.push_back(arguments.text("loss"));
  check_outputs(arguments, {"json", "report", "csv", "markdown", "latex", "resume", "predictions"},
                inputs);
  if (!arguments.has("figures")) return;
  const std::string folder = arguments.text("figures");
  if (folder == "-") throw WrongCall("--figures takes a folder");
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  require_writable(folder + "/figure.svg");
}

NamedSystems systems_of(const std::vector<std::string>& names, const Arguments& arguments) {
  return load_systems(names, registry_of(arguments), arguments.list("set"),
                      arguments.list("sweep"));
}

std::vector<std::string> data_files_of(const Arguments& arguments) {
  std::vector<std::string> distinct;
  for (const std::string& path : arguments.list("data")) {
    const auto is_same = [&](const std::string& earlier) {
      std::error_code failure;
      return std::filesystem::equivalent(path, earlier, failure);
    };
    if (arguments.list("test").size() > 1 || std::ranges::none_of(distinct, is_same))
      distinct.push_back(path);
  }
  return distinct;
}

Experiments::Experiments(const Arguments& arguments, const NamedSystems& named) {
  arguments.require("data");
  arguments.exclude({"test", "time-ordered", "group-duplicates"});
  arguments.exclude({"test", "folds", "holdout", "fold-column"});
  arguments.exclude({"time-ordered", "holdout", "fold-column"});
  if (arguments.text("group") != "none") arguments.exclude({"fold-column", "group"});
  arguments.exclude({"fold-column", "group-duplicates"});
  const std::vector<std::string> paths = data_files_of(arguments);
  const std::vector<std::string> tests = arguments.list("test");
  for (const std::string& path : std::span(paths).subspan(1)) {
    std::error_code failure;
    if (!std::filesystem::exists(path, failure) &&
        std::ranges::count(System::shipped(), path) > 0) {
      throw WrongCall(fmt::format("'{}' is a system; name the systems before --data", path));
    }
  }
  if (tests.size() > 1 && tests.size() != paths.size()) {
    throw WrongCall(
        fmt::format("--test is given {} times, for {} data sets", tests.size(), paths.size()));
  }
  Protocol protocol{arguments.integer("folds", 10, 2), arguments.integer("repeats", 1, 1, 10'000),
                    seed_of(arguments), arguments.has("time-ordered")};
  protocol.holdout = arguments.number("holdout", 0, 1e-9, 1 - 1e-9);
  protocol.judging = judging_of(arguments);
  // A system that has a name of its own may still be chosen as it was given.
  for (std::size_t s = 0; s < named.names.size(); ++s) {
    std::string& control = protocol.judging.control;
    if (named.systems[s].source() == control && std::ranges::count(named.names, control) == 0 &&
        named.names[s] == named.systems[s].name())
      control = named.names[s];
  }
  std::vector<std::string> inputs = arguments.operands;
  inputs.insert(inputs.end(), paths.begin(), paths.end());
  inputs.insert(inputs.end(), tests.begin(), tests.end());
  check_study_outputs(arguments, inputs);

  ReadOptions read = read_options(arguments);
  read.spellings = std::ranges::any_of(named.systems, &System::needs_spellings);
  std::vector<std::vector<DataFiles>> sets;
  std::vector<DataFiles> files;
  for (std::size_t d = 0; d < paths.size(); ++d)
    sets.push_back(
        {files.emplace_back(DataFiles{paths[d], tests.empty() ? "" : tests[d % tests.size()]})});
  // A user who asks for some way of splitting means each file to be split.
  const auto has = [&](const char* flag) { return arguments.has(flag); };
  if (tests.size() != 1 &&
      std::ranges::none_of(std::array{"folds", "holdout", "fold-column", "time-ordered", "time",
                                      "group", "group-duplicates"},
                           has))
    sets = gather_folds(files);
  for (const std::vector<DataFiles>& folds : sets) {
    const auto& [path, test] = folds[0];
    Dataset& data = data_sets.emplace_back(folds.size() > 1 ? read_folds(folds, read)
                                                            : read_dataset(path, read));
    if (arguments.has("group-duplicates")) group_duplicates(data);
    const bool is_tested = folds.size() == 1 && !test.empty();
    protocol.test = is_tested ? &data_sets.emplace_back(read_test_set(test, read, data)) : nullptr;
    all.push_back({&data, protocol});
  }
}

}  // namespace moot
