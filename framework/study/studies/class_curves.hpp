// How well a system finds one class, at every threshold on that class's probability.
#pragma once

#include "core/base/json.hpp"
#include "core/statistics/ranking.hpp"

namespace moot {

/// `curve`: points of falling threshold, each with the `found` rows of the class and the
/// `false_alarms` at or above it. `thresholds`: the same at some round ones. `calibration`: ten
/// bins of equal size. The ranking must be consolidated.
Json class_curves(const Ranking& ranking);

}  // namespace moot
