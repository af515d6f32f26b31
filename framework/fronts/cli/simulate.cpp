#include "fronts/cli/commands.hpp"
#include "fronts/cli/common_flags.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/study_flags.hpp"

namespace moot::cli {
namespace {

int run_simulate(const Arguments& arguments) {
  arguments.require("scenario");
  const SimulationPlan defaults;
  const SimulationPlan plan{
      arguments.text("scenario"), arguments.integer("steps", defaults.steps, 1),
      arguments.integer("runs", defaults.runs, 1),
      arguments.integer("train-rows", defaults.training_rows, 0, 10'000'000), seed_of(arguments)};
  const NamedSystems named = systems_of(arguments.operands, arguments);
  std::vector<std::string> inputs = arguments.operands;
  inputs.push_back(plan.scenario);
  check_study_outputs(arguments, inputs);
  show_results(arguments, with_progress([&] { return run_simulation(named, plan); }));
  return 0;
}

}  // namespace

Command simulate_command() {
  return {"simulate",
          "SYSTEM... --scenario NAME",
          "Run systems many times on a population with a known Bayes error",
          "moot simulate thesis-gaussian thesis-adaptive --scenario slow --steps 1000 --runs 200",
          1,
          Command::any,
          {{"scenario", "NAME", "stationary, slow, abrupt, crossing, or a JSON file"},
           {"steps", "T", "rows in a run (1000)"},
           {"runs", "R", "independent runs (100)"},
           {"train-rows", "N", "rows to train on, drawn at time 0 for each run (100)"},
           set_flag(),
           sweep_flag(),
           report_flag(),
           json_flag()},
          run_simulate};
}

}  // namespace moot::cli
