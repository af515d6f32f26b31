// A client's socket, as a stream that Boost.Beast reads requests from and writes replies to.
#pragma once

#include <boost/asio/buffer.hpp>
#include <boost/beast/core/error.hpp>
#include <chrono>
#include <string>

namespace moot::server {

/// Asio's blocking sockets have no time limit. Here a whole request has a deadline and an allowance
/// of bytes, so a client that sends a byte now and then cannot hold its thread for ever.
class Connection {
 public:
  using Error = boost::beast::error_code;
  using Seconds = std::chrono::duration<double>;

  /// Owns the socket.
  explicit Connection(int socket) : socket_(socket) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Reading fails with Beast's `timeout` after this long.
  void allow_time(Seconds time);
  /// Reading fails with Beast's `buffer_overflow` after this many more bytes.
  void allow_bytes(std::size_t bytes) { allowance_ = bytes; }
  /// False if nothing comes in the time allowed, or before the descriptor `stopping` can be read.
  [[nodiscard]] bool await_input(int stopping) const;
  /// Sends what has been written, in one piece. False if the client does not take it in that time.
  bool flush(Seconds time);
  /// Lets the client finish sending, since closing on unread bytes could destroy the last reply.
  void linger();
  /// Makes every wait end at once. Any thread may call this.
  void hang_up() const;

  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, Error& error) {
    return receive(*boost::asio::buffer_sequence_begin(buffers), error);
  }
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, Error& error) {
    error = {};
    const std::size_t before = output_.size();
    output_.resize(before + boost::asio::buffer_size(buffers));
    return boost::asio::buffer_copy(boost::asio::buffer(output_) + before, buffers);
  }
  // Beast asks that a stream declares these forms too, which would throw. It calls neither.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers);

 private:
  /// False if the socket is not ready by the deadline, or before `other` can be read.
  [[nodiscard]] bool wait(short event, int other = -1) const;
  std::size_t receive(boost::asio::mutable_buffer bytes, Error& error);

  int socket_;
  std::chrono::steady_clock::time_point deadline_;
  std::size_t allowance_ = 0;
  std::string output_;
};

}  // namespace moot::server
