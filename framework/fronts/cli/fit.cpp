#include <fmt/format.h>

#include <csignal>
#include <utility>

#include "fronts/cli/commands.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/showing.hpp"
#include "fronts/cli/terminal.hpp"
#include "study/options/read_flags.hpp"

namespace moot::cli {
namespace {

std::atomic<bool> is_asked_to_finish{false};

/// Under a time limit, a first Ctrl-C ends the fit with the model so far. A second ends the
/// program.
void finish_at_first_interrupt() {
  const auto before = std::signal(SIGINT, [](int /*signal*/) {
    is_asked_to_finish = true;
    std::signal(SIGINT, SIG_DFL);
  });
  if (before == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

int run_fit(const Arguments& arguments) {
  arguments.require("output");
  const FitOptions options{seed_of(arguments), arguments.list("classes"),
                           arguments.number("time-limit", 0, 1e-3, 1e9), true, &is_asked_to_finish};
  std::vector<std::string> settings = arguments.list("set");
  if (arguments.has("metric")) settings.push_back("metric=" + arguments.text("metric"));
  const System system = System::load(arguments.operands[0], registry_of(arguments), settings);
  check_outputs(arguments, {"output", "json"}, arguments.operands);
  require_format(arguments.text("output"), "moot");
  ReadOptions read = read_options(arguments);
  read.spellings = system.needs_spellings();
  Dataset data = read_dataset(arguments.operands[1], read);
  if (options.time_limit > 0 || system.time_limit() > 0) finish_at_first_interrupt();
  const Model model = with_progress([&] { return Model::fit(system, data, options); });
  // Saving takes memory too, so the table goes first.
  const std::size_t rows = std::exchange(data, {}).rows();
  const std::string path = arguments.text("output");
  model.save(path);
  show_overview(arguments,
                {describe(model).json,
                 path == "-" ? ""
                             : printable(fmt::format(
                                   "Saved {} to {}: {} member{}, {} rows, {} classes.",
                                   system.name(), path, model.members(),
                                   model.members() == 1 ? "" : "s", rows, model.classes().size())) +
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
            {"metric", "NAME", "rank the members by this metric, and keep as many as do best"},
            set_flag(),
            json_flag()} +
          split_rule_flags() + training_flags() + read_flags(),
      run_fit};
}

}  // namespace moot::cli
