// Which columns a system relies on, and how its answers follow them, as its refits show on rows
// that they have not seen.
#pragma once

#include "core/base/json.hpp"
#include "study/studies/importance.hpp"
#include "study/studies/refits.hpp"

namespace moot {

/// The rise in log loss when a column is shuffled, with the most important column first. Of a wide
/// table it tries only the columns that go most with the label in a refit's own training rows.
std::vector<ColumnImportance> held_out_importances(std::span<const Refit> refits,
                                                   const Dataset& data);

/// The partial dependence on one input (Friedman, 2001): each class's mean probability, when every
/// row is given the same cell. It has `column`, `type`, `values`, and for each value its
/// `probabilities`. Null for free text, a sparse column, or a column with only one value.
Json partial_dependence(std::span<const Refit> refits, const Dataset& data, std::size_t input);

}  // namespace moot
