// Reading dates inside a graph. It knows the common forms of those that data/dates.hpp reads, and
// fails on any other, so that no date is ever misread.
#pragma once

#include "moot/host/dataset.hpp"
#include "system/export/builder.hpp"

namespace moot {

/// From rows x 1 strings to seconds since 1970 began, and from the empty string to NaN.
graph::Tensor seconds_of_dates(GraphBuilder& builder, graph::Tensor cells,
                               const Schema::Input& input);

}  // namespace moot
