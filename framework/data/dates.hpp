// Dates in the patterns that ARFF declares, which are those of Java's SimpleDateFormat.
#pragma once

#include <optional>
#include <string_view>

namespace moot {

/// Whether read_date() knows all the letters of the pattern.
bool known_date_pattern(std::string_view pattern);

/// Seconds since 1970, in UTC unless the cell gives an offset. Empty if the cell doesn't match.
std::optional<double> read_date(std::string_view cell, std::string_view pattern);

}  // namespace moot
