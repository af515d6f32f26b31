// The flags that say how data files are read.
#pragma once

#include "cli/command.hpp"
#include "moot/host/read.hpp"

namespace moot::cli {

Flags read_flags();
/// For the commands that train or score.
Flags training_flags();
ReadOptions read_options(const Arguments& arguments);

}  // namespace moot::cli
