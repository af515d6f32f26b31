// Packs a large model with Zstandard.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace moot {

/// Gives `use` the packed bytes, unless there are too few to be worth it.
void pack(std::string_view bytes, const std::function<void(std::string_view)>& use);
std::string unpacked(std::string_view bytes);

}  // namespace moot
