// Plain components that complete a system around the one being checked, so that a verdict depends
// on no other plugin.
#pragma once

#include "moot/host/registry.hpp"

namespace moot::conformance {

/// Adds the classifier check.member, the measures check.static, check.dynamic and check.local, and
/// the aggregators check.mean and check.driver, which runs an updater.
void add_test_components(Registry& registry);

}  // namespace moot::conformance
