#include "moot/host/runtime.hpp"

namespace moot {

const char* version() { return MOOT_VERSION; }

}  // namespace moot
