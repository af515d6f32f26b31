// Listening, with a thread for each connection.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "fronts/server/conversation.hpp"

namespace moot::server {

class HttpServer {
 public:
  /// With an empty token, anyone may ask. The routes must outlive it.
  HttpServer(Routes& routes, const Limits& limits, std::string token);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  /// Returns the port, which the system chooses if `port` is 0.
  int open_port(const std::string& host, int port);
  /// Serves until finish(), and then until the requests that have started are answered. False if it
  /// ended for another cause.
  bool run();
  /// Ends run(). Any thread may call this, even before run() has begun.
  void finish();

 private:
  void start_thread(int socket);

  Site site_;
  int listener_ = -1;

  std::mutex mutex_;
  std::condition_variable thread_ended_;
  std::list<Connection> served_;
  /// Those past the limit, from the oldest. Each may still ask for a health check.
  std::list<Connection> past_limit_;
};

}  // namespace moot::server
