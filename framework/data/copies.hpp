// Rows that are copies of one another. A copy among the training rows makes a classifier that
// memorises look right on a test row, which is flattery unless new rows repeat old ones as well.
#pragma once

#include "data/rows.hpp"

namespace moot {

/// For each of `rows`, the place among them of the first with the same features and label.
RowNumbers first_copies(const Dataset& data, std::span<const std::uint32_t> rows);

/// The same, but a row stands for itself unless its class was oversampled: unless that class has
/// far more copies per row than the class with the most distinct rows. Rows that repeat by their
/// nature, as with a few coarse columns, do so in every class.
RowNumbers oversampled_copies(RowNumbers first, std::span<const std::int32_t> labels);

/// For each test row, whether a training row has the same features and label.
std::vector<bool> copies_among(const Dataset& test, const Dataset& training);

/// Groups that keep each row with its first copy, and with its own group if there are `groups`.
std::vector<std::int32_t> groups_with_copies(const RowNumbers& first,
                                             std::span<const std::int32_t> groups);

}  // namespace moot
