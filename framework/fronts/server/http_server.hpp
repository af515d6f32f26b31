// HTTP: listening, a thread for each connection, and who may ask.
#pragma once

#include <httplib.h>

#include "fronts/server/connection.hpp"
#include "fronts/server/routes.hpp"

namespace moot::server {

/// cpp-httplib accepts, parses and writes. The loop over a connection's requests is here, so that a
/// connection past the limit is told so at once, and an idle one does not hold up the end.
class HttpServer final : private httplib::Server {
 public:
  /// With an empty token, anyone may ask. The routes must outlive it.
  HttpServer(Routes& routes, const Limits& limits, std::string token);
  ~HttpServer() override;

  /// Returns the port, which the system chooses if `port` is 0.
  int open_port(const std::string& host, int port);
  /// Serves until finish(), and then until the requests that have started are answered. False if it
  /// ended for another cause.
  bool run();
  /// Ends run(). Any thread may call this, even before run() has begun.
  void finish();

 private:
  bool process_and_close_socket(socket_t socket) override;
  void converse(Connection& connection);
  /// The refusal of a request that its headers alone rule out.
  [[nodiscard]] std::optional<Reply> screen(const httplib::Request& request) const;
  void read_and_answer(const httplib::Request& request, httplib::Response& response,
                       const httplib::ContentReader& reader);
  /// Counts a refusal that no route has seen.
  Reply counted(Reply reply);
  [[nodiscard]] Reply limit_reply(int status) const;

  Routes& routes_;
  Limits limits_;
  std::string token_;
  socket_t listener_ = INVALID_SOCKET;
  /// An event descriptor, which stays readable once finish() has written to it.
  int stopping_;
  std::atomic<bool> is_finishing_{false};

  std::mutex mutex_;
  std::condition_variable thread_ended_;
  std::size_t connections_ = 0;
  /// One for each of those, and one for each connection that is being refused.
  std::size_t threads_ = 0;
};

}  // namespace moot::server
