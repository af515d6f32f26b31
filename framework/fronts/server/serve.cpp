#include "fronts/server/serve.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <future>
#include <set>

#include "fronts/server/http_server.hpp"
#include "fronts/server/log.hpp"
#include "moot/host/runtime.hpp"

namespace moot::server {
namespace {

/// Each distinct warning once, and no more than a client could fill a disk with.
void log_warnings() {
  constexpr std::size_t most_warnings = 1000;
  set_warning_handler([seen = std::set<std::string>()](const std::string& message) mutable {
    if (seen.size() == most_warnings || !seen.insert(message).second) return;
    log_line("warning: " + message);
    if (seen.size() == most_warnings) log_line("warning: further warnings are not shown");
  });
}

void on_hangup(Service& service, Metrics& metrics, const ServeOptions& options) try {
  if (service.learns()) {
    service.save();
    return log_line(
        fmt::format("saved {}; a server that learns does not reload", options.service.checkpoint));
  }
  service.reload();
  metrics.count_reload(true);
  log_line(fmt::format("reloaded {}", options.model));
} catch (const std::exception& problem) {
  if (!service.learns()) metrics.count_reload(false);
  log_line(fmt::format("error: {}; the server goes on as it was", problem.what()));
}

/// True for "localhost", 127.x.x.x and ::1. No name is looked up.
bool is_loopback(const std::string& host) {
  in_addr four{};
  in6_addr six{};
  if (inet_pton(AF_INET, host.c_str(), &four) == 1)
    return ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
  if (inet_pton(AF_INET6, host.c_str(), &six) == 1) return IN6_IS_ADDR_LOOPBACK(&six);
  return host == "localhost";
}

}  // namespace

void serve(const ServeOptions& options, const Registry& registry) {
  if (options.token.empty() && !is_loopback(options.host)) {
    throw WrongCall(
        fmt::format("--host {} is no loopback address, so it needs a token: give --token-file, or "
                    "set MOOT_TOKEN",
                    options.host));
  }
  // Every later thread inherits this, so the signals come to sigwait() alone.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  log_warnings();

  const std::string& checkpoint = options.service.checkpoint;
  const bool resumes = std::filesystem::exists(checkpoint);
  Service service(options.model, registry, options.service);
  Routes routes(service, options.name, options.limits.rows);
  HttpServer http(routes, options.limits, options.token);
  const std::string host = options.host == "localhost" ? "127.0.0.1" : options.host;
  const int port = http.open_port(host, options.port);
  if (resumes && checkpoint != options.model)
    log_line(fmt::format("going on from {}, in place of {}", checkpoint, options.model));
  if (service.learns() && !service.signature().learns)
    log_line("warning: no part of this model learns online, so labels are only scored");
  log_line(fmt::format("serving '{}' on http://{}:{}", options.name,
                       host.find(':') != host.npos ? '[' + host + ']' : host, port));

  std::future<bool> was_asked = std::async(std::launch::async, [&] {
    const bool ended_well = http.run();
    if (!ended_well) kill(getpid(), SIGTERM);
    return ended_well;
  });
  for (int signal = 0; sigwait(&signals, &signal) == 0 && signal == SIGHUP;)
    on_hangup(service, routes.metrics(), options);
  http.finish();
  const bool ended_well = was_asked.get();
  if (service.learns()) {
    service.save();
    log_line(fmt::format("saved {}", checkpoint));
  }
  if (!ended_well) throw Failure(fmt::format("port {}: cannot accept connections", port));
}

}  // namespace moot::server
