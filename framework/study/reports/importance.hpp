// How much each column matters: the results of `moot importance`, and a chart for comparisons.
#pragma once

#include "study/reports/shown_metric.hpp"

namespace moot::reports {

/// Adds a chart of the most important columns. The list must not be empty.
void add_importance_chart(Page& page, const std::string& system, const Json& importances,
                          const ShownMetric& metric);

}  // namespace moot::reports
