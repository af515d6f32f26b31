#include "fronts/cli/commands.hpp"
#include "fronts/cli/showing.hpp"
#include "fronts/cli/terminal.hpp"
#include "moot/host/plugin_tools.hpp"

namespace moot::cli {
namespace {

int run_new_plugin(const Arguments& arguments) {
  print(write_starter(arguments.operands[0], arguments.operands[1], registry_of(arguments),
                      arguments.has("plain-c")));
  return 0;
}

}  // namespace

Command new_plugin_command() {
  return {"new-plugin",
          "KIND NAME",
          "Start a classifier, confidence, aggregator, updater, transform or detector in ./NAME",
          "moot new-plugin confidence my_measure",
          2,
          2,
          {{"plain-c", "", "write the measure in C99, straight on the ABI"}},
          run_new_plugin};
}

}  // namespace moot::cli
