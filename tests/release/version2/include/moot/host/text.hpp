// Wording that the library's messages use, for a front that words messages of its own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace moot {

/// "a, b, c", ending in "and 4 more" past `most` items.
std::string listed(const std::vector<std::string>& items, std::size_t most = 12);

/// "; did you mean 'x'?" with the nearest candidate; empty if there is none.
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates);

/// With control characters replaced, so that a user's text cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace moot
