// Repeated runs of systems on a scenario. Every system sees the same rows in a run.
#pragma once

#include <functional>

#include "base/json.hpp"
#include "moot/host/system.hpp"
#include "synthetic/scenario.hpp"

namespace moot {

struct SimulationPlan {
  std::size_t steps = 1000;
  std::size_t runs = 100;
  /// Drawn at time 0, anew for each run.
  std::size_t training_rows = 100;
  std::uint64_t seed = 0;
  /// Called after each run of each system, from any thread.
  std::function<void()> run_done;
};

/// The JSON of `moot simulate`. Besides the means over all steps and runs, `trace` has `steps` (the
/// last of each of at most 200 spans) and `bayes_error`, and each result's `trace` has `error` and
/// `figures`, as means over the runs. A member's weight has `optimal` values too, where the members
/// are the same in every run and optimal_weights() finds them.
Json simulate(std::span<const System> systems, const Scenario& scenario,
              const SimulationPlan& plan);

}  // namespace moot
