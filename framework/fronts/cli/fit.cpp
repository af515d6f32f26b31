#include <fmt/format.h>

#include "fronts/cli/commands.hpp"
#include "fronts/cli/common_flags.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/read_flags.hpp"
#include "fronts/cli/terminal.hpp"

namespace moot::cli {
namespace {

int run_fit(const Arguments& arguments) {
  arguments.require("output");
  const FitOptions options{seed_of(arguments), arguments.list("classes"),
                           arguments.number("time-limit", 0, 1e-3, 1e9), true};
  const System system =
      System::load(arguments.operands[0], registry_of(arguments), arguments.list("set"));
  check_outputs(arguments, {"output", "json"}, arguments.operands);
  require_format(arguments.text("output"), "moot");
  ReadOptions read = read_options(arguments);
  read.spellings = system.needs_spellings();
  const Dataset data = read_dataset(arguments.operands[1], read);
  const Model model = with_progress([&] { return Model::fit(system, data, options); });
  const std::string path = arguments.text("output");
  model.save(path);
  show_overview(
      arguments,
      {describe(model).json,
       path == "-" ? ""
                   : printable(fmt::format("Saved {} to {}: {} members, {} rows, {} classes.",
                                           system.name(), path, model.members(), data.rows(),
                                           model.classes().size())) +
                         '\n' + summarise_fit(model, system)});
  return 0;
}

}  // namespace

Command fit_command() {
  return {
      "fit",
      "SYSTEM DATA -o MODEL",
      "Train a system and save it as one file",
      "moot fit auto data.csv -o model.moot",
      2,
      2,
      Flags{{"output,o", "MODEL", "the model file, replaced only once the new one is whole"},
            {"time-limit", "SECONDS", "fit as many rows and members as this allows, reading aside"},
            set_flag(),
            json_flag()} +
          split_rule_flags() + training_flags() + read_flags(),
      run_fit};
}

}  // namespace moot::cli
