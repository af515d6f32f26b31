// Whole comparisons, assessments and simulations. Each gives the JSON that the program's --json
// writes, which report.hpp turns into tables and pages. Progress goes to the caller's Call.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "moot/host/compare.hpp"

namespace moot {

/// A data set, borrowed, and how to split it.
struct Experiment {
  const Dataset* data = nullptr;
  Protocol protocol;
};

/// Folds x repeats. Throws if the data has too few rows or groups.
std::size_t count_splits(const Experiment& experiment);

/// Scores the systems on the same splits, and tests their differences. All experiments must have
/// the same Judging. With a `journal` file, each
/// finished split is kept there, and a split that it already has is not done again.
std::string run_comparison(const NamedSystems& systems, std::span<const Experiment> experiments,
                           const std::string& journal = "");

/// The same in two steps, for splits that are scored in any order and in any process. The first
/// gives a text for each split; the second takes, for each data set, those of all its splits.
std::vector<std::string> score_splits(std::span<const System> systems, const Experiment& experiment,
                                      std::size_t first, std::size_t count);
std::string combine_scores(const NamedSystems& systems,
                           const std::vector<std::vector<std::string>>& scores);

/// How well the systems' confidences tell right votes from wrong ones. Each must have a measure.
std::string run_assessment(const NamedSystems& systems, std::span<const Experiment> experiments);

struct SimulationPlan {
  /// "stationary", "slow", "abrupt", "crossing", or a JSON file.
  std::string scenario;
  std::size_t steps = 1000;
  std::size_t runs = 100;
  /// Drawn at time 0, anew for each run.
  std::size_t training_rows = 100;
  std::uint64_t seed = 0;
};

/// Runs the systems many times on a drifting population whose Bayes error is known. Every system
/// sees the same rows in a run.
std::string run_simulation(const NamedSystems& systems, const SimulationPlan& plan);

/// Writes "clouds", "concentric", "gauss3d" or "waveform" data to a file as CSV.
void generate(const std::string& name, std::uint64_t rows, std::uint64_t seed,
              const std::string& path);

}  // namespace moot
