// Wording of messages.
#pragma once

#include "moot/host/text.hpp"

namespace moot {

/// The candidate with the smallest edit distance, ignoring case; empty if there is none.
std::string nearest(std::string_view name, const std::vector<std::string>& candidates);

/// A cell in quotes for a message: short, and on one line.
std::string shown(std::string_view cell);

std::vector<std::string> split(std::string_view text, char separator);

}  // namespace moot
