// Columns that tell the class in the training table, but will not on new rows.
#pragma once

#include <optional>

#include "moot/host/dataset.hpp"

namespace moot {

struct SpreadNumbers {
  std::size_t cells;
  std::size_t distinct;
  /// How many whole numbers there are from the least to the greatest.
  double range;
};

/// Empty unless nine tenths of the rows could each have a whole number of their own. An identifier
/// may lack a few cells and repeat a few, as when a row was entered twice.
std::optional<SpreadNumbers> spread_numbers_of(const Column& column);

/// True if a column's name has a word such as "day" or "time".
bool names_time(const std::string& column);

/// True if the column numbers the rows, so that it means nothing in a new table: it is complete,
/// follows the order of the file, or has the classes in runs since the rows were once sorted by
/// them.
///
/// Other serial numbers are those of a random sample, whose gaps the rest of the rows will fill.
bool counts_rows(const Column& column, const Dataset& data);

/// Names each feature that alone gives the class away, as a copy of the target would. It may be a
/// true cause, so it stays. So do the serial numbers of a sample, which are named too. Columns in
/// `kept` are taken on trust.
void warn_of_leaks(const Dataset& data, const std::vector<std::string>& kept = {});

}  // namespace moot
