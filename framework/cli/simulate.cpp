#include "cli/commands.hpp"
#include "cli/common_flags.hpp"
#include "cli/progress.hpp"
#include "cli/study_flags.hpp"
#include "cli/sweep.hpp"
#include "studies/simulation.hpp"
#include "studies/study_json.hpp"

namespace moot::cli {
namespace {

int run_simulate(const Arguments& arguments) {
  arguments.require("scenario");
  SimulationPlan plan;
  plan = {arguments.integer("steps", plan.steps, 1), arguments.integer("runs", plan.runs, 1),
          arguments.integer("train-rows", plan.training_rows, 0, 10'000'000), seed_of(arguments)};
  const auto [systems, names] = swept_systems(arguments.operands, arguments);
  const Scenario scenario(arguments.text("scenario"));
  std::vector<std::string> inputs = arguments.operands;
  inputs.push_back(scenario.name());
  check_outputs(arguments, {"json", "report"}, inputs);
  Json json = run_record("simulate", plan.seed, systems, names);
  {
    Progress progress("runs", systems.size() * plan.runs, systems.size() * plan.runs);
    plan.run_done = [&] { progress.step(1); };
    json.update(simulate(systems, scenario, plan));
  }
  for (std::size_t s = 0; s < names.size(); ++s) json["results"][s]["system"] = names[s];
  show_results(arguments, json, terminal_text(reports::simulation_summary(json)));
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
