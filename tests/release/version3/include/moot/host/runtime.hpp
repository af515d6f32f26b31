// Settings that hold for the whole process. call.hpp has those of single calls.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace moot {

/// The release, as "major.minor.patch".
const char* version();

/// Caps the threads of every later call; 0 means one per core, within any CPU quota of the
/// process. Results never depend on it. A child that is forked after a call runs on one thread.
void set_threads(std::size_t threads);

/// Receives the warnings of calls with no handler of their own, one at a time, from any thread. An
/// empty handler restores the default, which writes each distinct warning once to standard error.
void set_warning_handler(std::function<void(const std::string&)> handler);

/// While set, all long calls stop at their next unit of work by throwing Interrupted.
/// Safe in a signal handler.
void interrupt(bool set = true);

}  // namespace moot
