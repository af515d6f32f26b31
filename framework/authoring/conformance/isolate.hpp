// Running untested code where it can do no harm to the caller.
#pragma once

#include <functional>
#include <string>

namespace moot::conformance {

struct Ending {
  enum class Kind { returned, threw, died, timed_out };
  Kind kind;
  /// What it returned, the exception's message, or how it died.
  std::string text;
};

/// Runs `work` in a forked child, so the caller must have started no thread. With a limit of 0 it
/// runs in this process instead, for a debugger.
Ending isolate(const std::function<std::string()>& work, double limit_seconds);

/// From now on this process may allocate only this much more.
void limit_memory_growth(std::size_t bytes);

}  // namespace moot::conformance
