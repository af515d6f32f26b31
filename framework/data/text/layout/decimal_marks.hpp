// Which columns of delimited text have a decimal point, and which a comma.
#pragma once

#include <vector>

#include "data/numbers.hpp"
#include "data/text/layout/sample.hpp"

namespace moot {

/// Cells that can be read only one way, such as "1,5" and "0.125", settle those that can be read
/// both ways, such as "1,234": first in their own column, then in the whole file.
std::vector<Decimal> decimal_marks(SampleRows rows, std::size_t width, char separator);

}  // namespace moot
