// The server's messages to whoever runs it.
#pragma once

#include <cstdio>

#include "moot/host/text.hpp"

namespace moot::server {

/// One line on standard error, whatever a client has put into the message.
inline void log_line(std::string_view message) {
  std::fprintf(stderr, "moot: %s\n", printable(message).c_str());
}

}  // namespace moot::server
