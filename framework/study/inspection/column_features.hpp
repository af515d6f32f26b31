// What a team's transforms make of each column, in a few words.
#pragma once

#include "system/team/team.hpp"

namespace moot {

/// For each input of the schema, such as "time, month, weekday" or "12 categories".
std::vector<std::string> features_by_input(const Encoder& encoder);

/// The same for the default preparation on some data, by the columns' names.
std::map<std::string, std::string> default_features(const Dataset& data, const Registry& registry);

}  // namespace moot
