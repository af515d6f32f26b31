// Turns a request's method, path and body into its reply. It knows nothing of sockets.
#pragma once

#include <functional>
#include <semaphore>

#include "fronts/server/json_body.hpp"
#include "fronts/server/metrics.hpp"

namespace moot::server {

struct Reply {
  static Reply error(int status, std::string_view message);

  int status = 200;
  std::string body;
  const char* content_type = "application/json";
  /// With status 405, this is the method that the route takes.
  const char* allow = nullptr;
};

/// Any thread may call it.
class Routes {
 public:
  /// `name` is the model's, in the paths of the Open Inference Protocol.
  Routes(Service& service, std::string name, std::size_t most_rows);

  /// A failure is a reply too.
  Reply answer(std::string_view method, std::string_view path, std::string_view body);
  /// True for the health checks, which an orchestrator makes without a token.
  [[nodiscard]] bool is_probe(std::string_view path) const;

  Metrics& metrics() { return metrics_; }

 private:
  struct Route {
    std::string path;
    const char* method;
    /// The route's name in the metrics.
    std::string_view label;
    std::function<Reply(const Field& body)> answer;
  };

  [[nodiscard]] const Route* find(std::string_view path) const;
  Reply run(const Route& route, std::string_view body);

  Reply predict(const Field& body);
  Reply observe(const Field& body);
  Reply learn(const Field& body);
  Reply infer(const Field& body);
  [[nodiscard]] Reply readiness(std::string_view other_keys) const;

  Service& service_;
  std::string name_;
  std::size_t most_rows_;
  bool learns_;
  std::vector<Route> routes_;
  Metrics metrics_;
  /// A parsed body takes many times its size, so only a few large ones are worked on at once.
  std::counting_semaphore<> large_bodies_{4};
};

}  // namespace moot::server
