// Choosing and sampling rows. Everything here depends only on its arguments.
#pragma once

#include <span>
#include <vector>

#include "data/rows.hpp"
#include "moot/sdk/random.hpp"

namespace moot {

/// The rows whose part is, or is not, `part`.
RowNumbers rows_in(std::span<const std::uint32_t> parts, std::uint32_t part);
RowNumbers rows_outside(std::span<const std::uint32_t> parts, std::uint32_t part);

/// The rows whose weight is above 0.
RowNumbers rows_with_weight(std::span<const double> weights);

/// Rows in order, repeated in place of their weights: exactly if those are small whole numbers, and
/// otherwise drawn with replacement.
RowNumbers repeated_rows(std::span<const double> weights, Random random);

/// `draws` rows in order, each about as often as its share of the weights asks. Systematic sampling
/// keeps every count within 1 of that, which drawing each row on its own would not.
RowNumbers resampled_rows(std::span<const double> weights, std::size_t draws, Random random);

}  // namespace moot
