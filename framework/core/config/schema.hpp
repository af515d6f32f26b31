// The JSON Schema (draft-07) of a system, from the same declarations as the validation.
#pragma once

#include "core/base/json.hpp"
#include "moot/host/registry.hpp"

namespace moot {

Json system_schema(const Registry& registry);

}  // namespace moot
