#include "fronts/server/connection.hpp"

#include <poll.h>

#include <utility>

namespace moot::server {

Connection::Connection(int socket, int stopping, const Limits& limits)
    : socket_(socket), stopping_(stopping), limits_(limits) {}

Connection::~Connection() { close(socket_); }

Connection::Clock::time_point Connection::next_deadline() const {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(limits_.timeout);
}

bool Connection::wait(short event, Clock::time_point deadline, int other) const {
  pollfd watched[] = {{socket_, event, 0}, {other, POLLIN, 0}};
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0) return false;
    if (poll(watched, 2, static_cast<int>(left.count())) >= 0 || errno != EINTR)
      return watched[0].revents != 0;
  }
}

bool Connection::receive() {
  const ssize_t count = recv(socket_, buffer_.data(), buffer_.size(), MSG_DONTWAIT);
  input_ = {buffer_.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
  return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

bool Connection::await_request() {
  if (input_.empty() && !(wait(POLLIN, next_deadline(), stopping_) && receive())) return false;
  deadline_ = next_deadline();
  allowance_ = limits::head_bytes;
  is_in_body_ = false;
  return true;
}

void Connection::start_body() {
  // The body's own size is checked as it is decoded. This leaves room for the framing of chunks.
  allowance_ = 2 * limits_.body_bytes + limits::head_bytes;
  is_in_body_ = true;
}

ssize_t Connection::read(char* bytes, std::size_t size) {
  if (!is_reading_) return -1;
  if (allowance_ == 0) overrun_ = is_in_body_ ? 413 : 431;
  while (overrun_ == 0 && input_.empty()) {
    // The client may be waiting for "100 Continue".
    if (!flush()) return -1;
    if (!wait(POLLIN, deadline_)) {
      overrun_ = 408;
    } else if (!receive()) {
      return 0;
    }
  }
  if (overrun_ != 0) return -1;
  const std::size_t count = input_.copy(bytes, std::min(size, allowance_));
  input_.remove_prefix(count);
  allowance_ -= count;
  return static_cast<ssize_t>(count);
}

ssize_t Connection::write(const char* bytes, std::size_t size) {
  output_.append(bytes, size);
  return static_cast<ssize_t>(size);
}

bool Connection::flush() {
  const std::string whole = std::exchange(output_, {});
  const Clock::time_point deadline = next_deadline();
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t sent = send(socket_, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && ((errno != EAGAIN && errno != EINTR) || !wait(POLLOUT, deadline))) return false;
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

void Connection::linger() {
  shutdown(socket_, SHUT_WR);
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(1);
  while (wait(POLLIN, deadline) && receive()) {
  }
}

}  // namespace moot::server
