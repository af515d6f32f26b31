// What the commands that score systems share: their systems, their data and their outputs.
#pragma once

#include <deque>

#include "moot/host/study.hpp"
#include "study/options/flags.hpp"

namespace moot {

Flag sweep_flag();
/// --data, and how it is split.
Flags experiment_flags();
/// --set, --sweep, the outputs, and how data is read.
Flags study_flags();
Flags output_flags();
/// What systems are ranked and tested by.
Flags judging_flags();

Flag control_flag();
Flag rope_flag();
/// All the flags of these two commands.
Flags compare_flags();
Flags simulate_flags();

SimulationPlan simulation_plan(const Arguments& arguments);
Judging judging_of(const Arguments& arguments);
/// Applies check_outputs() to every output of a study.
void check_study_outputs(const Arguments& arguments, std::vector<std::string> inputs);

/// Loads the named systems under --set and --sweep.
NamedSystems systems_of(const std::vector<std::string>& names, const Arguments& arguments);

/// Reads and checks all the data and output paths, so that a mistake shows before a long run.
struct Experiments {
  Experiments(const Arguments& arguments, const NamedSystems& named);

  std::deque<Dataset> data_sets;
  std::vector<Experiment> all;
};

/// A file that is named twice would count as twice the evidence. It is taken once, unless each has
/// a test set of its own.
std::vector<std::string> data_files_of(const Arguments& arguments);

}  // namespace moot
