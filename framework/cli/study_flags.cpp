#include "cli/study_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/common_flags.hpp"
#include "cli/read_flags.hpp"

namespace moot::cli {

Flag sweep_flag() {
  return {"sweep", "KEY=A,B,C", "try each value of a setting; repeat it for a grid",
          Flag::Takes::repeated};
}

Flags experiment_flags() {
  return training_flags() +
         Flags{{"data", "DATA", "the data sets", Flag::Takes::list},
               {"folds", "N", "folds of stratified cross-validation (10)"},
               {"test", "DATA", "in place of folds, test on this; once, or once for each data set",
                Flag::Takes::repeated},
               {"group", "COLUMN", "keep the rows of one group in one fold"},
               {"group-duplicates", "", "keep identical rows in one fold"},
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

NamedSystems systems_of(const std::vector<std::string>& names, const Arguments& arguments) {
  return load_systems(names, registry_of(arguments), arguments.list("set"),
                      arguments.list("sweep"));
}

Experiments::Experiments(const Arguments& arguments, const NamedSystems& named) {
  arguments.require("data");
  arguments.exclude({"test", "time-ordered", "group"});
  arguments.exclude({"test", "time-ordered", "group-duplicates"});
  arguments.exclude({"test", "folds"});
  const std::vector<std::string> paths = arguments.list("data");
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
  std::vector<std::string> inputs = arguments.operands;
  inputs.insert(inputs.end(), paths.begin(), paths.end());
  inputs.insert(inputs.end(), tests.begin(), tests.end());
  check_outputs(arguments, {"json", "report", "csv", "markdown", "latex", "resume"}, inputs);

  ReadOptions read = read_options(arguments);
  read.spellings = std::ranges::any_of(named.systems, &System::needs_spellings);
  for (std::size_t d = 0; d < paths.size(); ++d) {
    Dataset& data = data_sets.emplace_back(read_dataset(paths[d], read));
    if (arguments.has("group-duplicates")) group_duplicates(data);
    if (!tests.empty()) {
      protocol.test = &data_sets.emplace_back(read_test_set(tests[d % tests.size()], read, data));
    }
    count_splits(all.emplace_back(Experiment{&data, protocol}));
  }
}

}  // namespace moot::cli
