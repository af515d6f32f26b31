// Reading a file whose target is not known beforehand.
#pragma once

#include "moot/host/read.hpp"

namespace moot {

/// The target is the column of this name if the file has one, and otherwise the file's own.
Dataset read_dataset_preferring(const std::string& path, const std::string& target);

}  // namespace moot
