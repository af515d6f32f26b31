#include "moot/host/drift.hpp"

#include "fronts/cli/commands.hpp"
#include "fronts/cli/showing.hpp"
#include "study/options/read_flags.hpp"
#include "study/options/study_flags.hpp"

namespace moot::cli {
namespace {

int run_drift(const Arguments& arguments) {
  const std::string& name = arguments.operands[0];
  check_study_outputs(arguments, arguments.operands);
  const Model model = Model::load(name, registry_of(arguments));
  show_results(arguments,
               measure_drift(model, name, arguments.operands[1], read_options(arguments)));
  return 0;
}

}  // namespace

Command drift_command() {
  return {"drift",
          "MODEL DATA",
          "Show which columns have moved away from a model's training rows",
          "moot drift model.moot new.csv --report drift.html",
          2,
          2,
          output_flags() + read_flags(),
          run_drift};
}

}  // namespace moot::cli
