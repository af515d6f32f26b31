// What a model remembers of its training data, to read other data the same way.
#pragma once

#include "moot/host/dataset.hpp"

namespace moot {

Schema::Input input_of(const Column& column);

/// The same with the profile by which a test set's numbers and dates are read.
Schema::Input profiled_input_of(const Column& column);

/// Returns the table's schema, with no inputs yet.
Schema empty_schema_of(const Dataset& data);

/// Those of `values` that a file's reader would take for a missing cell, such as NA.
std::vector<std::string> like_missing(const std::vector<std::string>& values);

}  // namespace moot
