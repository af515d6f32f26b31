// Which columns of a table are features, and whether its target holds classes.
#pragma once

#include <string>
#include <vector>

#include "moot/host/dataset.hpp"

namespace moot {

/// Leaves out identifiers, row counters and empty columns with a warning, puts the levels of text
/// columns in byte order, bounds infinite numbers, and fills in Column::missing and any empty
/// Column::reason. Columns named in `keep` stay features whatever they look like.
void choose_columns(Dataset& data, const std::vector<std::string>& keep = {});

/// Throws, with a hint, if the classes look like measurements or identifiers.
void refuse_continuous_target(const Dataset& data);

/// Throws if there are more classes than the limit.
void refuse_too_many_classes(const Dataset& data);

/// Returns the columns that look useless at the start of a stream, since they are empty or their
/// categories have yet to recur. A system that adapts keeps them.
std::vector<std::string> growing_columns(const Dataset& data);

}  // namespace moot
