// The times of a table's rows.
#pragma once

#include "data/rows.hpp"

namespace moot {

/// Times for a table that is said to be in time order but names no column for it. They are the
/// rows' places, unless the table has just one column of dates and is not in its order.
std::vector<double> implied_times(const Dataset& data);

/// Warns if the table has columns of dates, and is in the order of none of them.
void warn_if_reordered(const Dataset& data);

}  // namespace moot
