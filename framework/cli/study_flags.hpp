// What `compare`, `assess` and `simulate` share: their systems, their data and their outputs.
#pragma once

#include <deque>

#include "cli/command.hpp"
#include "moot/host/study.hpp"

namespace moot::cli {

Flag sweep_flag();
/// --data, and how it is split.
Flags experiment_flags();
/// --set, --sweep, the outputs, and how data is read.
Flags study_flags();

/// Under --set and --sweep.
NamedSystems systems_of(const std::vector<std::string>& names, const Arguments& arguments);

/// Reads and checks all the data and output paths, so that a mistake shows before a long run.
struct Experiments {
  Experiments(const Arguments& arguments, const NamedSystems& named);

  std::deque<Dataset> data_sets;
  std::vector<Experiment> all;
};

}  // namespace moot::cli
