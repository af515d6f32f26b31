// The median, fast.
#pragma once

#include <span>

namespace moot {

/// Of at least one value, none of them NaN.
double median(std::span<const double> values);

}  // namespace moot
