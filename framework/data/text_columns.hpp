// What is done with a column that stays text: its levels, and whether they are categories at all.
#pragma once

#include "moot/host/dataset.hpp"

namespace moot {

/// Puts the levels in byte order. With `merge`, plain respellings of one value become one level.
void order_levels(Column& column, bool merge);

/// Names the first two texts that look alike, as "Red" and "red" do. `what` is their plural.
void warn_of_respellings(const std::string& source, const std::string& column,
                         const std::vector<std::string>& texts, const char* what);

/// True if a column whose cells nearly all differ holds measurements such as "5.1 cm", or phrases
/// that share words, rather than identifiers.
bool is_free_text(const Column& column);

/// True for sentences that are too many to be categories, though many of them may recur.
bool is_prose(const Column& column);

}  // namespace moot
