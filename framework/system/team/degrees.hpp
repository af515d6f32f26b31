// A member's degrees for one row: checking them, and bringing them to sum 1.
//
// Where the system keeps the degrees as they were given, those follow the normalised ones in
// memory, so that one pointer finds both.
#pragma once

#include <algorithm>
#include <span>

#include "system/runtime/instance.hpp"

namespace moot {

/// The degrees of a member that does not answer, normalised and as given.
const double* zero_degrees();

/// Brings finite values >= 0 to sum 1 and returns the first of the largest: MOOT_NO_VOTE if all are
/// zero. Any other value is `author`'s error; it is null for values that the host has made.
std::int32_t normalise_any(std::span<double> degrees, const Instance* author);

/// The same, and quick for two classes of which one has what the other leaves.
[[gnu::always_inline]] inline std::int32_t normalise(std::span<double> degrees,
                                                     const Instance* author) {
  if (degrees.size() == 2 && degrees[0] + degrees[1] == 1 &&
      std::min(degrees[0], degrees[1]) >= 0) {
    return degrees[1] > degrees[0] ? 1 : 0;
  }
  return normalise_any(degrees, author);
}

/// Turns rows x classes degrees, in place, into rows that hold them twice.
void double_rows(double* degrees, std::size_t rows, std::size_t classes);

}  // namespace moot
