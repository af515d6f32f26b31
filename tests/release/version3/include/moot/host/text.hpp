// The library's ways with users' words, for a front that reads options or words messages itself.
#pragma once

#include <optional>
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

/// Reads a time limit such as "90", "90s", "10m" or "1.5h". Any other text gives nothing.
std::optional<double> seconds_in(std::string_view text);

}  // namespace moot
