// How the probabilities follow one column.
#pragma once

#include "study/reports/results.hpp"

namespace moot::reports {

/// Draws the `positive` class, or if that is empty the classes that the column moves most.
Chart dependence_chart(const Json& curve, const std::vector<std::string>& classes,
                       const std::string& positive);

}  // namespace moot::reports
