// Text for a person to read.
#pragma once

#include "moot/host/output.hpp"
#include "moot/host/text.hpp"

namespace moot::cli {

/// Writes to standard output, and throws if that fails.
inline void print(std::string_view text) { write_file("-", text); }

}  // namespace moot::cli
