// Charts of one system on one data set, from its result.
#pragma once

#include "study/reports/results.hpp"

namespace moot::reports {

Chart confusion_chart(const Json& result);
Chart member_chart(const Json& result);
Chart diversity_chart(const Json& result);
/// Draws a result that has `boundaries` and `classes`.
Chart boundary_chart(const Json& result);

}  // namespace moot::reports
