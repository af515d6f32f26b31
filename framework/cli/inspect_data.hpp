// `moot inspect` on a data file.
#pragma once

#include "cli/command.hpp"

namespace moot::cli {

void inspect_data(const std::string& path, const Arguments& arguments);

}  // namespace moot::cli
