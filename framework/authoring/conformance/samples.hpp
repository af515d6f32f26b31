// The data that components are checked on.
#pragma once

#include "data/rows.hpp"
#include "moot/host/dataset.hpp"

namespace moot::conformance {

struct CheckData {
  Dataset training;
  /// Predicted, and played as a stream.
  Dataset query;
};

/// Overlapping classes a, b, ... in the features x1 to x4, with ties and a repeated row. `typed`
/// adds the categories c1 and the dates d1, and leaves some cells missing.
/// It has free text and a sparse column if `types` has their bits, as in moot_transform.types.
/// In an easy one the classes hardly overlap.
CheckData made_up_sample(std::size_t classes, bool typed, std::uint32_t types, bool is_easy);

/// A few hundred rows of a file.
CheckData sample_of(const Dataset& data);

/// It keeps all the classes, with or without rows.
Dataset subset(const Dataset& data, const RowNumbers& rows);

}  // namespace moot::conformance
