// Changing a description from the command line.
#pragma once

#include <functional>

#include "core/base/json.hpp"

namespace moot {

/// Applies "key.path=VALUE", where VALUE is JSON, or else a string, and a number indexes a list.
/// A path that leads into a nested system has `open_nested` give the description for its name.
/// Returns the setting's path, with numbers in place of the names of entries.
std::string apply_setting(Json& description, const std::string& setting, const std::string& source,
                          const std::function<Json(const std::string&)>& open_nested = {});

/// The "key.path" of "key.path=VALUE".
std::string key_of(const std::string& setting);

/// The "key" of "key.path=VALUE", or of "key.path".
std::string first_key_of(const std::string& setting);

/// True if `path` is `outer`, or leads through it.
bool lies_within(const std::string& path, const std::string& outer);

/// Orders settings that hold together, so that one of `confidence` does not undo one of
/// `confidence.k`.
std::vector<std::string> outermost_first(std::vector<std::string> settings);

}  // namespace moot
