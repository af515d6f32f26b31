#include "fronts/server/conversation.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <charconv>
#include <memory>
#include <optional>

namespace moot::server {
namespace {

namespace http = boost::beast::http;
using boost::beast::iequals;
using Parser = http::request_parser<http::string_body>;
using Request = Parser::value_type;

/// Takes as long wherever the two differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  std::size_t difference = given.size() ^ secret.size();
  for (std::size_t i = 0; i < given.size(); ++i)
    difference |= static_cast<unsigned char>(given[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

bool bears_token(const Request& request, const std::string& token) {
  constexpr std::size_t scheme = std::size("Bearer");
  const auto given = request[http::field::authorization];
  return iequals(given.substr(0, scheme), "Bearer ") &&
         is_same_secret({given.data() + scheme, given.size() - scheme}, token);
}

/// The target without its query, and without its scheme and host if it is a whole URL. %20 becomes
/// a blank.
std::string path_of(const Request& request) {
  std::string_view target(request.target().data(), request.target().size());
  target = target.substr(0, target.find('?'));
  if (const std::size_t host = target.find("://"); !target.starts_with('/') && host != target.npos)
    target.remove_prefix(std::min(target.find('/', host + 3), target.size()));
  std::string path;
  for (const char *next = target.data(), *end = next + target.size(); next < end; ++next) {
    unsigned char code = 0;
    const bool is_escape = *next == '%' && end - next > 2 &&
                           std::from_chars(next + 1, next + 3, code, 16).ptr == next + 3;
    path += is_escape ? static_cast<char>(code) : *next;
    next += is_escape ? 2 : 0;
  }
  return path;
}

Refusal body_too_large(std::size_t limit) {
  return {413, fmt::format("the body: is past the limit of {} bytes", limit)};
}

Refusal body_garbled() { return {400, "the body: is cut short or garbled"}; }

std::string gunzipped(std::string& packed, std::size_t limit) {
  constexpr int gzip_or_zlib = MAX_WBITS + 32;
  constexpr std::size_t step = 1 << 16;
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size())};
  if (inflateInit2(&stream, gzip_or_zlib) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  std::string body;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    body.resize(stream.total_out + step);
    stream.next_out = reinterpret_cast<Bytef*>(&body[stream.total_out]);
    stream.avail_out = step;
    status = inflate(&stream, Z_NO_FLUSH);
    if (stream.total_out > limit) throw body_too_large(limit);
    if (status != Z_OK && status != Z_STREAM_END) throw body_garbled();
  }
  if (stream.avail_in > 0) throw body_garbled();
  body.resize(stream.total_out);
  return body;
}

class Conversation {
 public:
  Conversation(Connection& connection, Site& site, bool is_past_limit)
      : connection_(connection),
        site_(site),
        is_past_limit_(is_past_limit),
        patience_(is_past_limit ? std::min(site.limits.timeout, Connection::Seconds(1))
                                : site.limits.timeout) {
    buffer_.reserve(limits::head_bytes);
  }

  /// Answers the next request. False if no other can follow it.
  bool exchange() {
    connection_.allow_time(patience_);
    if (buffer_.size() == 0 && !is_past_limit_ && !connection_.await_input(site_.stopping))
      return false;
    connection_.allow_time(patience_);
    Parser parser;
    Reply reply;
    bool is_refused = false;
    try {
      if (!read_head(parser)) return false;
      const Request& request = parser.get();
      const std::string path = path_of(request);
      screen(request, path);
      const std::string body = request.method() == http::verb::post ? read_body(parser) : "";
      reply = site_.routes.answer({request.method_string().data(), request.method_string().size()},
                                  path, body);
    } catch (const Refusal& refusal) {
      reply = Reply::error(refusal.status, refusal.what());
      site_.routes.metrics().count_request("none", reply.status, 0);
      is_refused = true;
    }
    // Unless a request has been read to its end, the start of the next cannot be found.
    const bool is_whole = !is_refused && parser.is_done();
    const bool goes_on = is_whole && parser.keep_alive() && !is_past_limit_ && !site_.is_finishing;
    if (!send(std::move(reply), parser.get(), goes_on)) return false;
    if (!is_whole || (!goes_on && buffer_.size() > 0)) connection_.linger();
    return goes_on;
  }

 private:
  [[nodiscard]] Refusal too_many_connections() const {
    return {503,
            fmt::format("the server is at its limit of {} connections", site_.limits.connections)};
  }

  /// Refuses the faults that the headers and the body have in common.
  void check_time_and_size(const Connection::Error& error) const {
    if (error == boost::beast::error::timeout)
      throw Refusal(408, fmt::format("the request: took over {} s to arrive", patience_.count()));
    if (error == http::error::body_limit) throw body_too_large(site_.limits.body_bytes);
  }

  /// False if the client has left without a request.
  bool read_head(Parser& parser) {
    parser.header_limit(limits::head_bytes);
    parser.body_limit(site_.limits.body_bytes);
    connection_.allow_bytes(limits::head_bytes - std::min(buffer_.size(), limits::head_bytes));
    Connection::Error error;
    http::read_header(connection_, buffer_, parser, error);
    if (!error || error == http::error::end_of_stream) return !error;
    if (is_past_limit_) throw too_many_connections();
    check_time_and_size(error);
    if (error == http::error::header_limit || error == http::error::buffer_overflow)
      throw Refusal(431,
                    fmt::format("the headers: are past the limit of {} bytes", limits::head_bytes));
    throw Refusal(400, "the request is not valid HTTP: " + error.message());
  }

  /// Refuses a request that its headers alone rule out.
  void screen(const Request& request, const std::string& path) const {
    using http::field;
    constexpr std::size_t longest_path = 1024;
    const bool is_probe = site_.routes.is_probe(path);
    if (is_past_limit_ && !is_probe) throw too_many_connections();
    if (path.size() > longest_path)
      throw Refusal(414, fmt::format("the path is longer than {} bytes", longest_path));
    if (!site_.token.empty() && !is_probe && !bears_token(request, site_.token))
      throw Refusal(401, "Authorization: must be 'Bearer' and the server's token");
    // Any web page can make a browser on this machine post to the loopback address.
    if (site_.token.empty() && request.count(field::origin) > 0)
      throw Refusal(403, "Origin: a server without a token takes no request from a web page");
    if (request.count(field::content_length) + request.count(field::transfer_encoding) > 1)
      throw Refusal(400, "Content-Length: the body's length is given twice");
    if (request.count(field::transfer_encoding) > 0 &&
        !iequals(request[field::transfer_encoding], "chunked"))
      throw Refusal(400, "Transfer-Encoding: must be 'chunked'");
    if (request.count("Inference-Header-Content-Length") > 0) {
      throw Refusal(400,
                    "Inference-Header-Content-Length: binary tensors are not supported; send "
                    "the data as JSON (binary_data=False)");
    }
  }

  std::string read_body(Parser& parser) {
    Request& request = parser.get();
    const auto encoding = request[http::field::content_encoding];
    const bool is_packed = iequals(encoding, "gzip") || iequals(encoding, "deflate");
    if (!is_packed && !encoding.empty() && !iequals(encoding, "identity"))
      throw Refusal(415, "Content-Encoding: is not supported; send the body as it is, or gzipped");
    if (!parser.is_done() && iequals(request[http::field::expect], "100-continue"))
      send({.status = 100}, request, true);
    // Beast checks the body's own size. This leaves room for the framing of chunks.
    connection_.allow_bytes(2 * site_.limits.body_bytes + limits::head_bytes);
    Connection::Error error;
    if (!parser.is_done()) http::read(connection_, buffer_, parser, error);
    check_time_and_size(error);
    if (error == http::error::buffer_overflow) throw body_too_large(site_.limits.body_bytes);
    if (error) throw body_garbled();
    return is_packed ? gunzipped(request.body(), site_.limits.body_bytes)
                     : std::move(request.body());
  }

  /// False if the client does not take it.
  bool send(Reply reply, const Request& request, bool goes_on) {
    http::response<http::string_body> response;
    response.result(reply.status);
    if (reply.status != 100) {
      response.set(http::field::content_type, reply.content_type);
      response.content_length(reply.body.size());
    }
    if (reply.allow != nullptr) response.set(http::field::allow, reply.allow);
    if (reply.status == 401) response.set(http::field::www_authenticate, "Bearer");
    // A client of HTTP/1.0 must be told that the connection stays open.
    if (!goes_on || request.version() == 10)
      response.set(http::field::connection, goes_on ? "keep-alive" : "close");
    if (request.method() != http::verb::head) response.body() = std::move(reply.body);
    Connection::Error error;
    http::write(connection_, response, error);
    return connection_.flush(patience_);
  }

  Connection& connection_;
  Site& site_;
  bool is_past_limit_;
  Connection::Seconds patience_;
  /// What has been received but not parsed, such as the next request. Its limit is also that of a
  /// chunk's header, and of the trailers.
  boost::beast::flat_buffer buffer_{4 * limits::head_bytes};
};

}  // namespace

void converse(Connection& connection, Site& site, bool is_past_limit) {
  Conversation conversation(connection, site, is_past_limit);
  while (conversation.exchange()) {
  }
}

}  // namespace moot::server
