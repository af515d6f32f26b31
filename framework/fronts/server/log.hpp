// The server's messages to whoever runs it.
#pragma once

#include <cstdio>
#include <mutex>
#include <set>

#include "moot/host/text.hpp"

namespace moot::server {

/// One line on standard error, whatever a client has put into the message.
inline void log_line(std::string_view message) {
  std::fprintf(stderr, "moot: %s\n", printable(message).c_str());
}

/// Each distinct warning once, and no more than a client could fill a disk with.
inline void log_warning(const std::string& message) {
  constexpr std::size_t most_warnings = 1000;
  static std::mutex mutex;
  static std::set<std::string> seen;
  const std::scoped_lock lock(mutex);
  if (seen.size() == most_warnings || !seen.insert(message).second) return;
  log_line("warning: " + message);
  if (seen.size() == most_warnings) log_line("warning: further warnings are not shown");
}

}  // namespace moot::server
