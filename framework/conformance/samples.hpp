// The data that components are checked on.
#pragma once

#include "data/row_buffer.hpp"
#include "moot/host/dataset.hpp"

namespace moot::conformance {

struct Sample {
  Dataset training;
  /// Predicted, and played as a stream.
  Dataset query;
};

/// Overlapping classes a, b, ... in the features x1 to x4, with ties and a repeated row.
Sample made_up_sample(std::size_t classes);

/// A few hundred rows of a file.
Sample sample_of(const Dataset& data);

/// It keeps all the classes, with or without rows.
Dataset subset(const Dataset& data, const RowNumbers& rows);

}  // namespace moot::conformance
