// What a file is, going by its first bytes or by its name.
#pragma once

#include <string>
#include <string_view>

namespace moot {

inline constexpr std::string_view model_magic{"\x89MOOT\r\n\x1a", 8};

/// What a file that starts so seems to be, as in "a model"; empty if there is no telling. Only
/// messages use it, and only of a file that has failed to be what was wanted.
std::string_view kind_of_file(std::string_view start);

/// The usual extension of the format that the name promises, such as "jsonl" for a.ndjson. Empty if
/// it has no well-known one.
std::string format_of_name(const std::string& path);

}  // namespace moot
