// Settings that hold for the whole process.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace moot {

/// The release, as "major.minor.patch".
const char* version();

/// Caps the threads of every later call; 0 means one per core. Results never depend on it.
void set_threads(std::size_t threads);

/// Receives warnings, one call at a time, from any thread. An empty handler restores the default,
/// which writes each distinct warning once to standard error.
void set_warning_handler(std::function<void(const std::string&)> handler);

/// While set, long calls stop at their next unit of work by throwing Interrupted.
/// Safe in a signal handler.
void interrupt(bool set = true);

}  // namespace moot
