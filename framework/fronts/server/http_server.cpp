#include "fronts/server/http_server.hpp"

#include <fmt/format.h>
#include <sys/eventfd.h>

#include <charconv>

#include "fronts/server/log.hpp"
#include "moot/host/call.hpp"

namespace moot::server {
namespace {

/// True once this thread's request has been read to its end, so that the next one can be found.
thread_local bool is_request_whole = false;
thread_local Connection* own_connection = nullptr;

/// Takes as long wherever the two differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  std::size_t difference = given.size() ^ secret.size();
  for (std::size_t i = 0; i < given.size(); ++i)
    difference |= static_cast<unsigned char>(given[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

bool bears_token(const httplib::Request& request, const std::string& token) {
  constexpr std::string_view scheme = "bearer ";
  const std::string given = request.get_header_value("Authorization");
  return strncasecmp(given.c_str(), scheme.data(), scheme.size()) == 0 &&
         is_same_secret(std::string_view(given).substr(scheme.size()), token);
}

bool announces_body(const httplib::Request& request) {
  return request.has_header("Transfer-Encoding") ||
         (request.has_header("Content-Length") &&
          request.get_header_value("Content-Length") != "0");
}

void fill_response(httplib::Response& response, const Reply& reply) {
  response.status = reply.status;
  response.set_content(reply.body, reply.content_type);
  if (reply.allow != nullptr) response.set_header("Allow", reply.allow);
  if (reply.status == 401) response.set_header("WWW-Authenticate", "Bearer");
}

/// For a client whose request has not been parsed.
void write_last_reply(Connection& connection, const Reply& reply) {
  connection.discard_reply();
  connection.write(
      fmt::format("HTTP/1.1 {} Refused\r\nConnection: close\r\nContent-Type: {}\r\n"
                  "Content-Length: {}\r\n\r\n{}",
                  reply.status, reply.content_type, reply.body.size(), reply.body));
}

}  // namespace

HttpServer::HttpServer(Routes& routes, const Limits& limits, std::string token)
    : routes_(routes),
      limits_(limits),
      token_(std::move(token)),
      stopping_(eventfd(0, EFD_CLOEXEC)) {
  if (stopping_ < 0) throw Failure(fmt::format("cannot serve: {}", std::strerror(errno)));
  // That one thread only starts the connections' own.
  new_task_queue = [] { return new httplib::ThreadPool(1); };
  set_tcp_nodelay(true);
  set_keep_alive_timeout(static_cast<time_t>(limits.timeout.count()));
  set_keep_alive_max_count(INT32_MAX);
  // The default is SO_REUSEPORT, with which a second server would silently share the port.
  set_socket_options([this](socket_t socket) {
    const int yes = 1;
    setsockopt(listener_ = socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });

  set_expect_100_continue_handler([this](const auto& request, auto& response) {
    const std::optional<Reply> refusal = screen(request);
    if (!refusal) return 100;
    fill_response(response, counted(*refusal));
    return refusal->status;
  });
  set_pre_routing_handler([this](const auto& request, auto& response) {
    const std::optional<Reply> refusal = screen(request);
    if (!refusal && request.method == "POST" && announces_body(request))
      return HandlerResponse::Unhandled;
    is_request_whole = !refusal && !announces_body(request);
    fill_response(response,
                  refusal ? counted(*refusal) : routes_.answer(request.method, request.path, ""));
    return HandlerResponse::Handled;
  });
  Post(R"([\s\S]*)", HandlerWithContentReader(std::bind_front(&HttpServer::read_and_answer, this)));
  // As "handled", the reply gets its length.
  set_error_handler(HandlerWithResponse([](const auto& /*request*/, auto& response) {
    if (response.body.empty()) {
      fill_response(response, Reply::error(response.status, "the request is not valid HTTP"));
    }
    return HandlerResponse::Handled;
  }));
  set_post_routing_handler([this](const auto& /*request*/, auto& response) {
    // The library sets the length again for each handler that has handled the reply.
    response.headers.erase("Content-Length");
    response.set_header("Content-Length", std::to_string(response.body.size()));
    if (is_request_whole && !is_finishing_) return;
    is_request_whole = false;
    // Later releases of the library would go on to wait for the body of a refused request.
    own_connection->stop_reading();
    response.headers.erase("Keep-Alive");
    response.headers.erase("Connection");
    response.set_header("Connection", "close");
  });
}

HttpServer::~HttpServer() { close(stopping_); }

int HttpServer::open_port(const std::string& host, int port) {
  errno = 0;
  const int bound = port == 0 ? bind_to_any_port(host) : bind_to_port(host, port) ? port : -1;
  // The library is built with a queue of 5, past which a client's connection stalls for a second.
  if (bound < 0 || ::listen(listener_, SOMAXCONN) != 0) {
    throw Failure(
        fmt::format("cannot listen on {}, port {}: {}", host, port,
                    listener_ != INVALID_SOCKET ? std::strerror(errno) : "no such address"));
  }
  return bound;
}

bool HttpServer::run() {
  listen_after_bind();
  const bool was_asked = is_finishing_.exchange(true);
  eventfd_write(stopping_, 1);
  std::unique_lock lock(mutex_);
  thread_ended_.wait(lock, [&] { return threads_ == 0; });
  return was_asked;
}

void HttpServer::finish() {
  // Unlike the library's stop(), this also ends a loop of accepting that has yet to start.
  if (!is_finishing_.exchange(true)) shutdown(listener_, SHUT_RDWR);
}

bool HttpServer::process_and_close_socket(socket_t socket) {
  constexpr std::size_t most_being_refused = 64;
  auto connection = std::make_unique<Connection>(socket, stopping_, limits_);
  const std::scoped_lock lock(mutex_);
  const bool is_served = connections_ < limits_.connections;
  if (!is_served) {
    write_last_reply(*connection, counted(limit_reply(503)));
    connection->flush();
    if (threads_ - connections_ >= most_being_refused) return false;
  }
  try {
    std::thread([this, is_served, owned = std::move(connection)]() mutable {
      if (is_served) converse(*owned);
      if (!is_request_whole) owned->linger();
      owned.reset();
      const std::scoped_lock ending(mutex_);
      connections_ -= is_served ? 1 : 0;
      --threads_;
      thread_ended_.notify_all();
    }).detach();
  } catch (const std::system_error&) {
    return false;
  }
  ++threads_;
  connections_ += is_served ? 1 : 0;
  return true;
}

void HttpServer::converse(Connection& connection) try {
  const CallScope scope({.spell_option = spell_as_flag});
  own_connection = &connection;
  const std::function<void(httplib::Request&)> on_headers = [&](httplib::Request& request) {
    connection.start_body();
    // Every body is JSON whatever it is called, and every reply is whole and not compressed.
    request.headers.erase("Content-Type");
    request.headers.erase("Accept-Encoding");
    request.ranges.clear();
  };
  bool is_last = false;
  // Later releases of cpp-httplib take both ends' addresses as arguments.
  const auto process = [&](auto& server) {
    if constexpr (requires { server.process_request(connection, false, is_last, on_headers); }) {
      return server.process_request(connection, false, is_last, on_headers);
    } else {
      return server.process_request(connection, "", 0, "", 0, false, is_last, on_headers);
    }
  };
  is_request_whole = true;
  while (is_request_whole && !is_last && connection.await_request()) {
    is_request_whole = false;
    is_last = !process(*this) || is_last;
    if (connection.overrun() != 0)
      write_last_reply(connection, counted(limit_reply(connection.overrun())));
    if (!connection.flush()) return;
  }
} catch (const std::exception& problem) {
  log_line(fmt::format("error: a connection is dropped: {}", problem.what()));
}

std::optional<Reply> HttpServer::screen(const httplib::Request& request) const {
  // The library matches a path by a regular expression, which recurses for each letter.
  constexpr std::size_t longest_path = 1024;
  if (request.path.size() > longest_path)
    return Reply::error(414, fmt::format("the path is longer than {} bytes", longest_path));
  if (!token_.empty() && !routes_.is_probe(request.path) && !bears_token(request, token_))
    return Reply::error(401, "Authorization: must be 'Bearer' and the server's token");
  // Any web page can make a browser on this machine post to the loopback address.
  if (token_.empty() && request.has_header("Origin"))
    return Reply::error(403, "Origin: a server without a token takes no request from a web page");
  const std::size_t lengths = request.get_header_value_count("Content-Length");
  const std::size_t encodings = request.get_header_value_count("Transfer-Encoding");
  if (lengths + encodings > 1)
    return Reply::error(400, "Content-Length: the body's length is given twice");
  if (encodings > 0 &&
      strcasecmp(request.get_header_value("Transfer-Encoding").c_str(), "chunked") != 0)
    return Reply::error(400, "Transfer-Encoding: must be 'chunked'");
  if (lengths > 0) {
    const std::string digits = request.get_header_value("Content-Length");
    if (digits.empty() || digits.find_first_not_of("0123456789") != digits.npos)
      return Reply::error(400, "Content-Length: must be a whole number");
    std::size_t length = SIZE_MAX;
    std::from_chars(digits.data(), digits.data() + digits.size(), length);
    if (length > limits_.body_bytes) return limit_reply(413);
  }
  if (request.has_header("Inference-Header-Content-Length")) {
    return Reply::error(400,
                        "Inference-Header-Content-Length: binary tensors are not supported; send "
                        "the data as JSON (binary_data=False)");
  }
  return std::nullopt;
}

void HttpServer::read_and_answer(const httplib::Request& request, httplib::Response& response,
                                 const httplib::ContentReader& reader) {
  std::string body;
  bool is_too_large = false;
  is_request_whole = reader([&](const char* bytes, std::size_t size) {
    is_too_large = body.size() + size > limits_.body_bytes;
    if (!is_too_large) body.append(bytes, size);
    return !is_too_large;
  });
  if (response.status == 415) {
    return fill_response(
        response, Reply::error(415, "Content-Encoding: is not supported; send the body as it is"));
  }
  fill_response(response, is_request_whole ? routes_.answer(request.method, request.path, body)
                          : is_too_large   ? counted(limit_reply(413))
                                         : Reply::error(400, "the body: is cut short or garbled"));
}

Reply HttpServer::counted(Reply reply) {
  routes_.metrics().count_request("none", reply.status, 0);
  return reply;
}

Reply HttpServer::limit_reply(int status) const {
  switch (status) {
    case 408:
      return Reply::error(
          status, fmt::format("the request: took over {} s to arrive", limits_.timeout.count()));
    case 413:
      return Reply::error(
          status, fmt::format("the body: is past the limit of {} bytes", limits_.body_bytes));
    case 431:
      return Reply::error(
          status, fmt::format("the headers: are past the limit of {} bytes", limits::head_bytes));
    default:
      return Reply::error(
          status, fmt::format("the server is at its limit of {} connections", limits_.connections));
  }
}

}  // namespace moot::server
