// Choosing among the ways to read new cells, by which of them agrees with the training column.
#pragma once

#include <span>

#include "data/cell_form.hpp"

namespace moot {

/// Returns `form` with what the sample and the input's profile settle: the order of day and month,
/// what the digits of a date count, the decimal mark if it is open, and the scale of percentages.
CellForm likeliest_form(CellForm form, const Schema::Input& input, std::span<const Cell> sample,
                        bool is_decimal_open);

/// Returns the earliest year that two digits stand for, so that the dates of training lie in the
/// middle of the hundred years.
int first_short_year(const ColumnProfile& dates);

}  // namespace moot
