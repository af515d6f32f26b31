// How far the columns of new rows have moved from their profiles.
//
// A column is tried on several questions, such as "is the cell missing?", "is it above the median
// of training?" or "is it this category?". For each, the shares of "yes" in training and in the new
// rows are compared by Cohen's (1988) h = |2 asin(sqrt p) - 2 asin(sqrt q)|. Its standard error is
// the same for any share, so one rule serves for the middle of a column and for its tails.
#pragma once

#include <string>

#include "data/profile.hpp"

namespace moot {

struct ColumnShift {
  /// The largest h, divided by pi so that it runs from 0 to 1.
  double distance = 0;
  /// True if that is both more than chance and large enough to matter.
  bool is_shifted = false;
  /// The question with that h and its two shares, in words.
  std::string change;
};

/// The input must have a profile.
ColumnShift shift_of(const Schema::Input& input, const ColumnTally& tally);

/// Adds rows to a tally for each input. Those that have no profile stay empty.
void count_rows(const Schema& schema, const Rows& rows, std::vector<ColumnTally>& tallies);

/// A number or a date of that input, in a few digits.
std::string shown_value(const Schema::Input& input, double value);

}  // namespace moot
