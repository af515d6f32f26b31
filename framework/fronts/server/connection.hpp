// A client's socket, as cpp-httplib reads and writes it, with the limits that the library lacks.
#pragma once

#include <httplib.h>

#include <array>

#include "fronts/server/limits.hpp"

namespace moot::server {

/// cpp-httplib's own stream times each read apart, so a client that sends a byte now and then holds
/// its thread for ever, and it takes headers of any size. This one gives a whole request a deadline
/// and an allowance of bytes. A reply is gathered, and goes out in one piece.
class Connection final : public httplib::Stream {
 public:
  /// Owns the socket. `stopping` is a descriptor that becomes readable when the server is to end.
  Connection(int socket, int stopping, const Limits& limits);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  /// Waits for a request to start. False if none does in time, or before the server ends.
  bool await_request();
  /// Call this once the headers are read, so that more bytes may come.
  void start_body();
  /// After this every read fails at once.
  void stop_reading() { is_reading_ = false; }
  /// Sends what has been written. False if the client does not take it in time.
  bool flush();
  /// Lets the client finish sending, since closing on unread bytes could destroy the last reply.
  void linger();

  /// The HTTP status for a request that ran past its deadline or its allowance; otherwise 0.
  [[nodiscard]] int overrun() const { return overrun_; }
  /// Forgets what has been written but not sent.
  void discard_reply() { output_.clear(); }

  ssize_t read(char* bytes, std::size_t size) override;
  ssize_t write(const char* bytes, std::size_t size) override;
  using httplib::Stream::write;
  [[nodiscard]] socket_t socket() const override { return socket_; }
  [[nodiscard]] bool is_readable() const override { return true; }
  // No route asks who the client is.
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  // Each release of cpp-httplib declares some of these.
  // NOLINTBEGIN(modernize-use-override)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Winconsistent-missing-override"
  [[nodiscard]] bool is_writable() const { return true; }
  [[nodiscard]] bool wait_readable() const { return true; }
  [[nodiscard]] bool wait_writable() const { return true; }
  [[nodiscard]] time_t duration() const { return 0; }
#pragma GCC diagnostic pop
  // NOLINTEND(modernize-use-override)

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] Clock::time_point next_deadline() const;
  /// False if the socket is not ready by the deadline, or before `other` can be read.
  [[nodiscard]] bool wait(short event, Clock::time_point deadline, int other = -1) const;
  /// Fills the buffer. False at the end of the input.
  bool receive();

  int socket_;
  int stopping_;
  const Limits& limits_;
  Clock::time_point deadline_;
  std::size_t allowance_ = 0;
  bool is_in_body_ = false;
  bool is_reading_ = true;
  int overrun_ = 0;
  std::array<char, 16384> buffer_{};
  /// The part of the buffer that is still unread. It may hold the next request.
  std::string_view input_;
  std::string output_;
};

}  // namespace moot::server
