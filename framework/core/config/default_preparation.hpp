// The transforms that a system gets without naming them.
#pragma once

#include "core/base/json.hpp"

namespace moot {

/// This release's lists, by the system's `scale` and then by name. Besides `default_lists` there
/// are "gaps", which goes before an entry's own transform that takes none, and "finish", which ends
/// an entry's own list. A step is {"transform": description, "only_gaps": true or false}.
Json default_transforms();

}  // namespace moot
