// Wording of messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace moot {

/// "a, b, c", ending in "and 4 more" past `most` items.
std::string listed(const std::vector<std::string>& items, std::size_t most = 12);

/// The candidate with the smallest edit distance, ignoring case; empty if there is none.
std::string nearest(std::string_view name, const std::vector<std::string>& candidates);

/// "; did you mean 'x'?" with the nearest candidate; empty if there is none.
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates);

std::vector<std::string> split(std::string_view text, char separator);

}  // namespace moot
