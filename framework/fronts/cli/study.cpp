#include "fronts/cli/commands.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/showing.hpp"
#include "moot/host/study_run.hpp"

namespace moot::cli {
namespace {

int run_study(const Arguments& arguments) {
  if (arguments.has("seed"))
    throw WrongCall(R"(--seed: a study takes it as the key "seed" of its file)");
  StudyRun study(arguments.operands[0], registry_of(arguments),
                 {.output = arguments.text("output"), .data_dir = arguments.text("data-dir")});
  print(with_progress([&] { return study.finish(); }).text);
  return 0;
}

}  // namespace

Command study_command() {
  return {"study",
          "FILE",
          "Run a whole study from one JSON file, into one folder",
          "moot study study.json",
          1,
          1,
          {{"output,o", "DIR", "the folder to write, in place of the file's"},
           {"data-dir", "DIR", "where the names of the data start, in place of the file's"}},
          run_study};
}

}  // namespace moot::cli
