#include "fronts/cli/commands.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/showing.hpp"
#include "study/options/study_flags.hpp"

namespace moot::cli {
namespace {

int run_simulate(const Arguments& arguments) {
  const SimulationPlan plan = simulation_plan(arguments);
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
          simulate_flags(),
          run_simulate};
}

}  // namespace moot::cli
