#include "moot/host/export.hpp"

#include <fmt/format.h>

#include "fronts/cli/commands.hpp"
#include "fronts/cli/showing.hpp"
#include "fronts/cli/terminal.hpp"
#include "moot/host/output.hpp"

namespace moot::cli {
namespace {

int run_export(const Arguments& arguments) {
  arguments.require("output");
  const std::string path = arguments.text("output");
  check_outputs(arguments, {"output"}, arguments.operands);
  require_format(path, "onnx");
  const Registry registry = registry_of(arguments);
  const std::string& name = arguments.operands[0];
  const auto [bytes, difference] = export_onnx(Model::load(name, registry), name, registry);
  write_file(path, bytes);
  if (path == "-") return 0;
  print(printable(fmt::format("Exported {} to {}.", name, path)) + '\n' +
        (difference ? fmt::format("In ONNX Runtime, its probabilities on made rows differ from the "
                                  "model's by {:.1g} at most.\n",
                                  *difference)
                    : "It is not checked against the model, since ONNX Runtime is not at hand.\n"));
  return 0;
}

}  // namespace

Command export_command() {
  return {"export",
          "MODEL -o FILE.onnx",
          "Write a model as one ONNX graph, to run it outside Moot",
          "moot export small.moot -o model.onnx",
          1,
          1,
          Flags{{"output,o", "FILE", "the .onnx file, replaced only once the new one is whole"}},
          run_export};
}

}  // namespace moot::cli
