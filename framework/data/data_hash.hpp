// Telling whether two runs had the same data.
#pragma once

#include "moot/host/dataset.hpp"

namespace moot {

/// A hash of the table as it was read: its cells, labels, weights, groups, times and given splits.
/// It does not depend on the file's name or format.
std::string hash_of(const Dataset& data);

}  // namespace moot
