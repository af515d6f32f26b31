// What /metrics tells, in Prometheus's text format.
#pragma once

#include <array>
#include <map>
#include <mutex>

#include "moot/host/service.hpp"

namespace moot::server {

/// Any thread may call it.
class Metrics {
 public:
  /// `route` must be one of a fixed few, and never a client's text.
  void count_request(std::string_view route, int status, double seconds);
  void count_answers(const Service::Answers& answers);
  void count_unknown_labels(std::size_t labels);
  void count_reload(bool succeeded);

  [[nodiscard]] std::string text(const Service::Status& status) const;

 private:
  static constexpr std::array<double, 11> bounds = {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005,
                                                    0.01,   0.05,    0.25,   1,     5};
  struct Route {
    std::map<int, std::uint64_t> by_status;
    /// The last is for requests past all bounds.
    std::array<std::uint64_t, bounds.size() + 1> by_duration{};
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string_view, Route> routes_;
  /// The empty label is "don't know".
  std::map<std::string, std::uint64_t> answers_;
  std::uint64_t unknown_labels_ = 0;
  std::uint64_t reloads_ = 0;
  std::uint64_t failed_reloads_ = 0;
};

}  // namespace moot::server
