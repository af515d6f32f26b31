// The part of a page that is about finding one class.
#pragma once

#include "study/reports/results.hpp"

namespace moot::reports {

/// Curves, calibration and a table of thresholds. Without such a class, each class's recall.
/// The charts are of every system on data set `d`, and the tables only of that `system`.
void add_class_charts(Page& page, const Study& study, std::size_t d, std::size_t system);

}  // namespace moot::reports
