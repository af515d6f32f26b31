#include "fronts/server/connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <boost/asio/error.hpp>
#include <boost/beast/http/error.hpp>
#include <utility>

namespace moot::server {

using Clock = std::chrono::steady_clock;

Connection::~Connection() { close(socket_); }

void Connection::allow_time(Seconds time) {
  deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(time);
}

bool Connection::wait(short event, int other) const {
  pollfd watched[] = {{socket_, event, 0}, {other, POLLIN, 0}};
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now());
    if (left.count() <= 0) return false;
    if (poll(watched, 2, static_cast<int>(left.count())) >= 0 || errno != EINTR)
      return watched[0].revents != 0;
  }
}

bool Connection::await_input(int stopping) const { return wait(POLLIN, stopping); }

std::size_t Connection::receive(boost::asio::mutable_buffer bytes, Error& error) {
  error = boost::beast::http::error::buffer_overflow;
  if (allowance_ == 0) return 0;
  error = boost::beast::error::timeout;
  while (Clock::now() < deadline_) {
    const ssize_t count =
        recv(socket_, bytes.data(), std::min(bytes.size(), allowance_), MSG_DONTWAIT);
    if (count > 0) {
      error = {};
      allowance_ -= count;
      return count;
    }
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      error = boost::asio::error::eof;
      break;
    }
    if (!wait(POLLIN)) break;
  }
  return 0;
}

bool Connection::flush(Seconds time) {
  const std::string whole = std::exchange(output_, {});
  allow_time(time);
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t sent = send(socket_, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && ((errno != EAGAIN && errno != EINTR) || !wait(POLLOUT))) return false;
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

void Connection::linger() {
  shutdown(socket_, SHUT_WR);
  allow_time(Seconds(1));
  allow_bytes(SIZE_MAX);
  std::array<char, 16384> unwanted{};
  for (Error error; !error;) receive(boost::asio::buffer(unwanted), error);
}

void Connection::hang_up() const { shutdown(socket_, SHUT_RDWR); }

}  // namespace moot::server
