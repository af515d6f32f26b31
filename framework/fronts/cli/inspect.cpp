#include "moot/host/inspect.hpp"

#include "fronts/cli/commands.hpp"
#include "fronts/cli/showing.hpp"
#include "study/options/read_flags.hpp"

namespace moot::cli {
namespace {

int run_inspect(const Arguments& arguments) {
  const std::string& path = arguments.operands[0];
  check_outputs(arguments, {"json"}, {path});
  const Registry registry = registry_of(arguments);
  show_overview(arguments, is_model_file(path)
                               ? describe_model_file(path, registry)
                               : describe(read_dataset(path, read_options(arguments)), &registry));
  return 0;
}

}  // namespace

Command inspect_command() {
  return {"inspect",
          "DATA|MODEL",
          "Show how a data file is read, or what a model holds",
          "moot inspect data.csv --target species",
          1,
          1,
          training_flags() + read_flags() + Flags{json_flag()},
          run_inspect};
}

}  // namespace moot::cli
