// Trees and stored rows make a model large and repeat themselves, so a large body is packed with
// Zstandard.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace moot {

/// Empty where it would gain little, as for a checkpoint of a small model.
std::optional<std::string> packed(std::string_view bytes);
std::string unpacked(std::string_view bytes);

}  // namespace moot
