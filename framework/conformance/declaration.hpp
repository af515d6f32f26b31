// What a component says about itself.
#pragma once

#include "conformance/trial.hpp"

namespace moot::conformance {

/// Names that configs and --set can spell, a line of help for everything, and valid defaults.
void check_declaration(const Trial& trial);

/// A required parameter that the trial does not give; empty if there is none.
std::string missing_parameter(const Trial& trial);

}  // namespace moot::conformance
