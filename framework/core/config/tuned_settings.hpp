// The key `tune`: settings with several values each, and their combinations.
#pragma once

#include "core/base/json.hpp"

namespace moot {

/// A description's own key, as an object from dotted paths to lists; empty if it has none.
Json tuned_settings(const JsonPlace& root);

/// Every way to choose a value for each setting, as objects from paths to lists of one value. The
/// last setting changes fastest. Refuses too many, in the name of `source`.
std::vector<Json> tuned_combinations(const Json& settings, const std::string& source);

/// "key.path=VALUE" for the first value of each.
std::vector<std::string> first_settings(const Json& settings);

/// What `tune` has chosen, from the SystemSpec::tune of a fitted model: an object from paths to
/// values.
Json chosen_values(const std::string& tune);

}  // namespace moot
