// Choosing among the ways to read new cells, by which of them agrees with the training column.
#pragma once

#include <span>

#include "data/cell_form.hpp"

namespace moot {

/// True if the cell has a mark that may be its decimal one, or may group thousands. Where points
/// are usual, "2.375" is never taken for thousands.
inline bool has_doubtful_mark(const Cell& cell, const CellForm& form, const Schema::Input& input) {
  const bool are_points_sure = !input.form.decimal_comma && form.decimal != Decimal::comma &&
                               form.decimal != Decimal::unknown;
  const auto has = [&](char mark) { return cell.text.find(mark) != cell.text.npos; };
  return !cell.has_value() && (has(',') || (!are_points_sure && has('.')));
}

/// Returns `form` with what the sample and the input's profile settle: the order of day and month,
/// what the digits of a date count, the decimal mark if it is open, and the scale of percentages.
CellForm likeliest_form(CellForm form, const Schema::Input& input, std::span<const Cell> sample,
                        bool is_decimal_open);

/// Returns the earliest year that two digits stand for, so that the dates of training lie in the
/// middle of the hundred years.
int first_short_year(const ColumnProfile& dates);

/// Durations that are bare numbers count seconds, a spreadsheet's days, or fractions of a second.
double likeliest_duration_unit(const ColumnProfile& profile, std::span<const Cell> sample);

}  // namespace moot
