// Rows that are copies of one another. A copy among the training rows makes a classifier that
// memorises look right on a test row, which is flattery unless new rows repeat old ones as well.
#pragma once

#include "data/rows.hpp"

namespace moot {

/// For each of `rows`, the place among them of the first with the same features and label.
RowNumbers first_copies(const Dataset& data, std::span<const std::uint32_t> rows);

/// True if the rows that have a copy are enough, in some class, to change a score noticeably.
bool are_many_in_a_class(const Dataset& data, const std::vector<bool>& has_copy);

/// As first_copies() for all rows, but a row stands for itself where rows repeat by their nature,
/// as they do in a table of a few coarse columns. New rows will repeat those too. Empty if no
/// copies are left.
RowNumbers artificial_copies(const Dataset& data);

/// For each test row, whether a training row has the same features and label.
std::vector<bool> copies_among(const Dataset& test, const Dataset& training);

/// Groups that keep each row with its first copy, and with its own group if there are `groups`.
std::vector<std::int32_t> groups_with_copies(const RowNumbers& first,
                                             std::span<const std::int32_t> groups);

}  // namespace moot
