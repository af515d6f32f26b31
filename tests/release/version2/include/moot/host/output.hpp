// Writing files so that a failure loses nothing. "-" is standard output.
#pragma once

#include <string>
#include <string_view>

namespace moot {

/// Replaces the file only once its successor is whole. Devices and pipes are written in place.
void write_file(const std::string& path, std::string_view bytes);

/// Throws now if write_file() could not create this file after a long run.
void require_writable(const std::string& path);

}  // namespace moot
