#include "fronts/server/http_server.hpp"

#include <fmt/format.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cstring>
#include <memory>
#include <thread>

#include "fronts/server/log.hpp"
#include "moot/host/call.hpp"

namespace moot::server {

HttpServer::HttpServer(Routes& routes, const Limits& limits, std::string token)
    : site_{routes, limits, std::move(token), eventfd(0, EFD_CLOEXEC)} {
  if (site_.stopping < 0) throw Failure(fmt::format("cannot serve: {}", std::strerror(errno)));
}

HttpServer::~HttpServer() {
  close(site_.stopping);
  if (listener_ >= 0) close(listener_);
}

int HttpServer::open_port(const std::string& host, int port) {
  const auto refusal = [&](const char* cause) {
    return Failure(fmt::format("cannot listen on {}, port {}: {}", host, port, cause));
  };
  const addrinfo wanted{.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.empty() ? nullptr : host.c_str(), std::to_string(port).c_str(), &wanted,
                  &found) != 0)
    throw refusal("no such address");
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address(found, freeaddrinfo);
  const int yes = 1;
  listener_ = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  // The sockets that it accepts inherit TCP_NODELAY.
  if (listener_ < 0 || setsockopt(listener_, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
      setsockopt(listener_, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes) != 0 ||
      bind(listener_, address->ai_addr, address->ai_addrlen) != 0 ||
      listen(listener_, SOMAXCONN) != 0 ||
      getsockname(listener_, address->ai_addr, &address->ai_addrlen) != 0)
    throw refusal(std::strerror(errno));
  // The port has the same place in both kinds of address.
  return ntohs(reinterpret_cast<const sockaddr_in*>(address->ai_addr)->sin_port);
}

bool HttpServer::run() {
  while (!site_.is_finishing) {
    const int socket = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
    if (socket >= 0) {
      start_thread(socket);
    } else if (errno == EINVAL || errno == EBADF) {
      break;
    } else {
      // A client has given up, or descriptors are short for the moment.
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  const bool was_asked = site_.is_finishing.exchange(true);
  eventfd_write(site_.stopping, 1);
  std::unique_lock lock(mutex_);
  thread_ended_.wait(lock, [&] { return served_.empty() && past_limit_.empty(); });
  return was_asked;
}

void HttpServer::finish() {
  if (!site_.is_finishing.exchange(true)) shutdown(listener_, SHUT_RDWR);
}

void HttpServer::start_thread(int socket) {
  constexpr std::size_t most_past_limit = 64;
  std::unique_lock lock(mutex_);
  const bool is_past_limit = served_.size() >= site_.limits.connections;
  // The oldest gives way, so that no number of stalled clients can keep a health check out.
  if (is_past_limit && past_limit_.size() == most_past_limit) {
    past_limit_.front().hang_up();
    thread_ended_.wait(lock, [&] { return past_limit_.size() < most_past_limit; });
  }
  std::list<Connection>& list = is_past_limit ? past_limit_ : served_;
  const auto connection = list.emplace(list.end(), socket);
  try {
    std::thread([this, &list, connection, is_past_limit] {
      try {
        const CallScope scope({.spell_option = spell_as_flag});
        converse(*connection, site_, is_past_limit);
      } catch (const std::exception& problem) {
        log_line(fmt::format("error: a connection is dropped: {}", problem.what()));
      }
      const std::scoped_lock ending(mutex_);
      list.erase(connection);
      thread_ended_.notify_all();
    }).detach();
  } catch (const std::system_error&) {
    list.erase(connection);
  }
}

}  // namespace moot::server
