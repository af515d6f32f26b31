// The times of a table's rows.
#pragma once

#include "data/rows.hpp"

namespace moot {

/// Times for a table that is said to be in time order but names no column for it. They are the
/// rows' places, unless the table has just one column of dates and is not in its order.
std::vector<double> implied_times(const Dataset& data);

/// A column of times along which the classes come in runs, or null. It holds dates, or has a name
/// such as "day" and follows the order of the file. `groups` is empty, or has the groups that the
/// folds keep together anyway.
const Column* likely_time_column(const Dataset& data, std::span<const std::int32_t> groups);

/// Warns if the table has columns of dates, and is in the order of none of them.
void warn_if_reordered(const Dataset& data);

}  // namespace moot
