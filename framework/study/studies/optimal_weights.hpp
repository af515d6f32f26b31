// The weights under which the members' log-odds add up to the true ones (Tomas, 2008,
// equation 3.1).
#pragma once

#include <optional>

#include "moot/host/model.hpp"
#include "study/synthetic/scenario.hpp"

namespace moot {

/// One list per population, for a two-class model that reads the scenario's features. Nothing
/// unless exactly one set of weights does it, as for d + 1 linear members in general position.
std::optional<std::vector<std::vector<double>>> optimal_weights(
    const Model& model, const Scenario& scenario, const std::vector<Population>& populations);

}  // namespace moot
