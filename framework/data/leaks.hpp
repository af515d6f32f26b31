// Columns that tell the class in the training table, but will not on new rows.
#pragma once

#include "moot/host/dataset.hpp"

namespace moot {

/// True if the column numbers the rows, perhaps with some left out and in another order. It gives
/// the class away wherever the rows were once sorted by it.
bool counts_rows(const Column& column);

/// Names each feature that alone gives the class away, as a copy of the target would. It may be a
/// true cause, so it stays. Columns in `kept` are taken on trust.
void warn_of_leaks(const Dataset& data, const std::vector<std::string>& kept = {});

}  // namespace moot
