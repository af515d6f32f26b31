// What the host lends to plugins.
#pragma once

#include "moot/abi/host.h"

namespace moot {

const moot_host& host_services();

}  // namespace moot
