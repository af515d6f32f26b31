// The loss matrix that a system's description asks for.
#pragma once

#include "core/config/spec.hpp"

namespace moot {

/// True classes x answers; empty if it has none.
std::vector<double> loss_matrix_of(const SystemSpec& system,
                                   const std::vector<std::string>& classes);

}  // namespace moot
