#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "config/spec.hpp"
#include "evaluation/simulation.hpp"

namespace moot::cli {
namespace {

/// The final weights along the optimal ones: the factor K of Tomas (2008), equation 4.32.
std::string inflation_of(const Json& result) {
  double along = 0;
  double squares = 0;
  for (const Json& figure : result["trace"]["figures"]) {
    if (!figure.contains("optimal")) continue;
    const double optimal = figure["optimal"].back();
    along += figure["value"].back().get<double>() * optimal;
    squares += optimal * optimal;
  }
  return squares > 0 ? fmt::format("{:.2f}", along / squares) : "";
}

std::string simulation_text(const Json& json) {
  const auto percent_of = [](const Json& rate) {
    return fmt::format("{:.2f}", 100 * rate.get<double>());
  };
  TextTable table({"system", "error %", "", "log loss", "weights / optimal"}, "lrlrr");
  for (const Json& result : json["results"]) {
    table.add({result["system"], percent_of(result["error"]),
               json["runs"] > 1 ? "± " + percent_of(result["standard_error"]) : "",
               fmt::format("{:.4f}", result["log_loss"].get<double>()), inflation_of(result)});
  }
  table.add({"Bayes error", percent_of(json["bayes_error"])});
  return fmt::format("{}: {} runs of {} steps\n{}", printable(json["scenario"].get<std::string>()),
                     json["runs"].get<std::size_t>(), json["steps"].get<std::size_t>(),
                     table.text());
}

int run_simulate(const Arguments& arguments) {
  arguments.require("scenario");
  SimulationPlan plan;
  plan = {arguments.integer("steps", plan.steps, 1), arguments.integer("runs", plan.runs, 1),
          arguments.integer("train-rows", plan.training_rows, 0, 10'000'000), seed_of(arguments)};
  const std::vector<System> systems =
      load_systems(arguments.operands, registry_of(arguments), arguments.list("set"));
  const Scenario scenario(arguments.text("scenario"));
  check_outputs(arguments, {"json"}, {scenario.name()});
  const Json json = simulate(systems, scenario, plan);
  show_results(arguments, json, simulation_text(json));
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
           json_flag()},
          run_simulate};
}

}  // namespace moot::cli
