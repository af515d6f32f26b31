// Reading a test file.
#pragma once

#include "moot/host/read.hpp"

namespace moot {

/// Reads the columns that `training` uses, with the types they have there, as a model would. Rows
/// without a label are skipped.
Dataset read_test_set(const std::string& path, ReadOptions options, const Dataset& training);

}  // namespace moot
