// Writing files so that a failure loses nothing. "-" is standard output.
#pragma once

#include <string>
#include <string_view>

namespace moot {

/// Replaces the file only once its successor is whole. Devices and pipes are written in place.
void write_file(const std::string& path, std::string_view bytes);

/// Throws now if write_file() could not create this file after a long run.
void require_writable(const std::string& path);

/// Throws if the file's name promises another format than `extension`, such as "json", stands for.
/// A name with no well-known extension promises none.
void require_format(const std::string& path, std::string_view extension);

}  // namespace moot
