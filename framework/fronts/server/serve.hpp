// The life of the server's process: its start, its signals and its end.
#pragma once

#include "fronts/server/limits.hpp"
#include "moot/host/service.hpp"

namespace moot::server {

struct ServeOptions {
  std::string model;
  /// The model's name in the paths of the Open Inference Protocol.
  std::string name;
  std::string host;
  int port = 0;
  /// Empty for none.
  std::string token;
  ServiceOptions service;
  Limits limits;
};

/// Returns after SIGTERM or SIGINT. Call it before any other thread has started.
void serve(const ServeOptions& options, const Registry& registry);

}  // namespace moot::server
