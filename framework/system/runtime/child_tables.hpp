// The tables that a parent gets for its child.
#pragma once

namespace moot {

class Child;

/// Serves moot_child.table; `context` is the Child.
const void* child_table(const void* context, const char* id);

/// From now on the host's tables take `self` to mean this child. False if `self` cannot tell it
/// from another.
bool start_relay(const void* self, Child& child);
void end_relay(const void* self);

}  // namespace moot
