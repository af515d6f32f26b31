// Which member a dynamic system trusts most, row by row, in the plane along which the rows vary
// most.
#pragma once

#include "study/studies/fold.hpp"

namespace moot {

struct TrustMap {
  /// For each of some test rows: its first two principal components, and the member with the most
  /// say there, or -1 if nearly all share that. Empty if it is the same on all rows.
  std::vector<std::array<double, 3>> points;
  /// The share of the features' variance that each component holds.
  std::array<double, 2> explained{};
};

TrustMap map_trust(const FittedSystem& fitted, std::uint64_t seed);

}  // namespace moot
