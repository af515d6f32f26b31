// `moot plugins` and `moot schema`: what can be composed.
#include "fronts/cli/commands.hpp"
#include "fronts/cli/showing.hpp"
#include "fronts/cli/terminal.hpp"

namespace moot::cli {
namespace {

int run_plugins(const Arguments& arguments) {
  show_overview(arguments, describe(registry_of(arguments),
                                    arguments.operands.empty() ? "" : arguments.operands[0]));
  return 0;
}

int run_schema(const Arguments& arguments) {
  write_file(arguments.text("output", "-"), json_schema(registry_of(arguments)));
  return 0;
}

}  // namespace

Command plugins_command() {
  return {"plugins",
          "[NAME|KIND]",
          "List the components, their parameters and the shipped configs",
          "moot plugins elm",
          0,
          1,
          {json_flag()},
          run_plugins};
}

Command schema_command() {
  return {"schema",
          "",
          "Write the JSON Schema of system descriptions and study files",
          "moot schema -o moot.schema.json",
          0,
          0,
          {{"output,o", "FILE", "where to write (standard output)"}},
          run_schema};
}

}  // namespace moot::cli
