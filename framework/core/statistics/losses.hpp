// The loss of one prediction.
#pragma once

#include <algorithm>
#include <cmath>

namespace moot {

/// Of the probability given to the true class, floored so that one certain mistake stays finite.
inline double log_loss_of(double probability) { return -std::log(std::max(probability, 1e-6)); }

}  // namespace moot
