#include "moot/host/distil.hpp"

#include <fmt/format.h>

#include "fronts/cli/commands.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/showing.hpp"
#include "fronts/cli/terminal.hpp"
#include "moot/host/binding.hpp"
#include "study/options/read_flags.hpp"

namespace moot::cli {
namespace {

int run_distil(const Arguments& arguments) {
  arguments.require("output");
  const DistilOptions options{arguments.integer("rows", 0, 1, 10'000'000), seed_of(arguments),
                              arguments.operands[1]};
  const std::string path = arguments.text("output");
  check_outputs(arguments, {"output"}, arguments.operands);
  require_format(path, "moot");
  const Registry registry = registry_of(arguments);
  const std::string& name = arguments.operands[0];
  const System system =
      System::load(arguments.text("system", "small"), registry, arguments.list("set"));
  const Model teacher = Model::load(name, registry);
  ReadOptions read = read_options(arguments);
  read.has_separate_labels = true;
  const Dataset data =
      read_test_set(arguments.operands[1], read, teacher.schema(), teacher.classes());
  const Model student = with_progress([&] {
    return distil(teacher, BoundRows(data, teacher.schema()).rows(), system, registry, options);
  });
  student.save(path);
  if (path == "-") return 0;
  print(printable(
            fmt::format("Saved {} to {}. It imitates {}.", student.system().name(), path, name)) +
        '\n' +
        printable(fmt::format(
            "Only rows that are new to both can score it: moot evaluate {} {} TEST", name, path)) +
        '\n');
  return 0;
}

}  // namespace

Command distil_command() {
  return {"distil",
          "MODEL DATA -o MODEL",
          "Fit a small, fast model that imitates a large one",
          "moot distil model.moot data.csv -o small.moot",
          2,
          2,
          Flags{{"output,o", "MODEL",
                 "the small model's file, replaced only once the new one is whole"},
                {"system", "SYSTEM", "the system to fit; small by default"},
                {"rows", "N", "how many rows to make near those of DATA"},
                set_flag()} +
              read_flags(),
          run_distil};
}

}  // namespace moot::cli
