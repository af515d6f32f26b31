// The part of a comparison's page about finding one class.
#pragma once

#include "study/reports/comparison.hpp"

namespace moot::reports {

/// Curves, calibration and a table of thresholds. Without such a class, each class's recall.
void add_class_charts(Page& page, const Comparison& study, std::size_t d);

}  // namespace moot::reports
