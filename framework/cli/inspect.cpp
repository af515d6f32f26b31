#include "cli/commands.hpp"
#include "cli/common_flags.hpp"
#include "cli/inspect_data.hpp"
#include "cli/inspect_model.hpp"
#include "cli/read_flags.hpp"
#include "model/model_state.hpp"

namespace moot::cli {
namespace {

int run_inspect(const Arguments& arguments) {
  const std::string& path = arguments.operands[0];
  check_outputs(arguments, {"json"}, {path});
  if (is_model_file(path)) {
    const Model model = Model::load(path, registry_of(arguments));
    show_results(arguments, model_json(model), model_text(model));
  } else {
    inspect_data(path, arguments);
  }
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
          read_flags() + Flags{json_flag()},
          run_inspect};
}

}  // namespace moot::cli
