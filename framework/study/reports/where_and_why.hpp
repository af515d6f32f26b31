// Where a system wins and why: its segments, the rows that it mends and spoils, the members that it
// trusts, and the settings that it has chosen.
#pragma once

#include "study/reports/comparison.hpp"

namespace moot::reports {

/// For one data set: a table for each column of segments, and one of what `tune` chose.
std::vector<Table> where_tables(const Comparison& study, std::size_t d);

/// The best system that is not the baseline, against it: on one data set, or over all.
void add_contrast_charts(Page& page, const Comparison& study, std::optional<std::size_t> d);

/// Draws the maps of up to that many systems, the best first.
void add_trust_maps(Page& page, const Comparison& study, std::size_t d, std::size_t most);

}  // namespace moot::reports
