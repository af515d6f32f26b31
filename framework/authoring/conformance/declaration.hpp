// What a component says about itself.
#pragma once

#include "authoring/conformance/harness.hpp"

namespace moot::conformance {

/// Names that configs and --set can spell, a line of help for everything, and valid defaults.
void check_declaration(const Harness& harness);

/// A required parameter that the harness does not give; empty if there is none.
std::string missing_parameter(const Harness& harness);

}  // namespace moot::conformance
