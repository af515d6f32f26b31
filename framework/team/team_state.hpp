// Saving and loading what turns a row into a team's frames.
#pragma once

#include "team/team.hpp"

namespace moot {

// Both model formats store these alike.
void transfer_schema(Archive& archive, Schema& schema);
void check_classes(const Archive& archive, const Team& team);

/// The seed, the classes and the typed columns.
void transfer_columns(Archive& archive, Team& team);
void transfer_preparations(Archive& archive, Team& team);

}  // namespace moot
