// The keys of a system, declared once. Validation, the JSON Schema and the fronts all read them
// here.
#pragma once

#include "core/base/json.hpp"

namespace moot {

/// A JSON Schema (draft-07) that lacks only the definitions of the components.
const Json& system_keys();

/// The declaration of one entry of the team.
inline const Json& entry_keys() { return system_keys()["properties"]["team"]["items"]; }

/// Refuses a value that its declaration does not allow. It leaves components and nested systems,
/// which are references, to the resolver.
void check_keys(const JsonPlace& place, const Json& declaration);

}  // namespace moot
