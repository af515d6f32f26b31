// Changing a description from the command line.
#pragma once

#include "base/json.hpp"

namespace moot {

/// Applies "key.path=VALUE", where VALUE is JSON, or else a string, and a number indexes a list.
void apply_setting(Json& description, const std::string& setting, const std::string& source);

}  // namespace moot
