// The requests of one connection: reading each by Boost.Beast, judging its headers, and replying.
#pragma once

#include <atomic>

#include "fronts/server/connection.hpp"
#include "fronts/server/limits.hpp"
#include "fronts/server/routes.hpp"

namespace moot::server {

/// What all the connections of a server share.
struct Site {
  Routes& routes;
  Limits limits;
  /// If it is empty, anyone may ask.
  std::string token;
  /// An event descriptor, which stays readable once the server is to end.
  int stopping;
  std::atomic<bool> is_finishing{false};
};

/// Answers until the client or the server ends it. A connection that `is_past_limit` gets one
/// answer, which is a refusal unless it asks for a health check.
void converse(Connection& connection, Site& site, bool is_past_limit);

}  // namespace moot::server
