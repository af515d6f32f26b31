// Charts of how systems did on one data set, from their results.
#pragma once

#include "study/reports/results.hpp"

namespace moot::reports {

Chart confusion_chart(const Json& result);
/// Has a line for each system, on data set `d`.
Chart reliability_chart(const Study& study, std::size_t d);
Chart member_chart(const Json& result);
Chart diversity_chart(const Json& result);
/// Draws a result that has `boundaries` and `classes`.
Chart boundary_chart(const Json& result);

}  // namespace moot::reports
