#include "fronts/server/routes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "fronts/server/inference_protocol.hpp"
#include "fronts/server/log.hpp"
#include "fronts/server/row_routes.hpp"

namespace moot::server {

Reply Reply::error(int status, std::string_view message) {
  return {status, fmt::format(R"({{"error":{}}})", json_string(message))};
}

Routes::Routes(Service& service, std::string name, std::size_t most_rows)
    : service_(service),
      name_(std::move(name)),
      most_rows_(most_rows),
      learns_(service.signature().learns) {
  const std::string model = "/v2/models/" + name_;
  routes_ = {
      {"/predict", "POST", "predict", std::bind_front(&Routes::predict, this)},
      {"/observe", "POST", "observe", std::bind_front(&Routes::observe, this)},
      {"/learn", "POST", "learn", std::bind_front(&Routes::learn, this)},
      {model + "/infer", "POST", "infer", std::bind_front(&Routes::infer, this)},
      {"/metrics", "GET", "metrics",
       [this](const Field&) {
         return Reply{200, metrics_.text(service_.status()),
                      "text/plain; version=0.0.4; charset=utf-8"};
       }},
      {"/v2", "GET", "metadata",
       [](const Field&) {
         return Reply{200, server_metadata()};
       }},
      {model, "GET", "metadata",
       [this](const Field&) {
         return Reply{200, model_metadata(name_, service_.signature())};
       }},
      {"/v2/health/live", "GET", "health",
       [](const Field&) {
         return Reply{200, R"({"live":true})"};
       }},
      {"/v2/health/ready", "GET", "health",
       [this](const Field&) { return readiness(R"("live":true)"); }},
      {model + "/ready", "GET", "health",
       [this](const Field&) { return readiness(R"("name":)" + json_string(name_)); }},
  };
}

const Routes::Route* Routes::find(std::string_view path) const {
  if (path.ends_with('/')) path.remove_suffix(1);
  const auto route = std::ranges::find(routes_, path, &Route::path);
  return route != routes_.end() ? &*route : nullptr;
}

bool Routes::is_probe(std::string_view path) const {
  const Route* route = find(path);
  return route != nullptr && route->label == "health";
}

Reply Routes::answer(std::string_view method, std::string_view path, std::string_view body) {
  const auto start = std::chrono::steady_clock::now();
  const Route* route = find(path);
  Reply reply;
  if (route == nullptr) {
    const std::string hint = path.starts_with("/v2/models/")
                                 ? fmt::format("; the model is '{}', and has no versions", name_)
                                 : "";
    reply = Reply::error(404, fmt::format("the path {} is no route{}", excerpt(path), hint));
  } else if ((method == "HEAD" ? "GET" : method) != route->method) {
    reply = Reply::error(405, fmt::format("{} takes {}", route->path, route->method));
    reply.allow = route->method;
  } else {
    constexpr std::size_t large_bytes = std::size_t{256} << 10;
    if (body.size() > large_bytes) large_bodies_.acquire();
    reply = run(*route, body);
    if (body.size() > large_bytes) large_bodies_.release();
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  metrics_.count_request(route != nullptr ? route->label : "none", reply.status, taken.count());
  return reply;
}

Reply Routes::run(const Route& route, std::string_view body) try {
  const bool has_body = route.method == std::string_view("POST");
  return route.answer({has_body ? JsonValue::parse(body) : JsonValue(), ""});
} catch (const Refusal& refusal) {
  return Reply::error(refusal.status, refusal.what());
} catch (const BadInput& problem) {
  return Reply::error(400, problem.what());
} catch (const WrongCall& problem) {
  return Reply::error(409, problem.what());
} catch (const std::exception& problem) {
  log_line(fmt::format("error: {}: {}", route.path, problem.what()));
  const bool may_pass = dynamic_cast<const Unavailable*>(&problem) != nullptr ||
                        dynamic_cast<const std::bad_alloc*>(&problem) != nullptr;
  return Reply::error(may_pass ? 503 : 500, problem.what());
}

Reply Routes::predict(const Field& body) {
  const Service::Answers answers = service_.predict(read_rows(body, most_rows_));
  metrics_.count_answers(answers);
  return {200, write_predictions(answers)};
}

Reply Routes::observe(const Field& body) {
  const std::vector<std::string> rows = read_rows(body, most_rows_);
  const Service::Answers answers = service_.observe(rows, read_ids(body, most_rows_));
  metrics_.count_answers(answers);
  return {200, write_predictions(answers)};
}

Reply Routes::learn(const Field& body) {
  const std::vector<Service::Label> labels = read_labels(body, most_rows_);
  // Only the client can tell whether a label that has become a class was mistyped.
  std::vector<std::string> added;
  const std::size_t found = service_.learn(labels, &added);
  metrics_.count_unknown_labels(labels.size() - found);
  return {200, fmt::format(R"({{"learnt":{}{},"unknown":{}{}}})", learns_ ? "" : R"(0,"scored":)",
                           found, labels.size() - found,
                           added.empty() ? "" : R"(,"new_classes":)" + json_list(added))};
}

Reply Routes::infer(const Field& body) {
  const InferenceRequest request(body, service_.signature(), most_rows_);
  const Service::Answers answers = service_.predict(request.rows(), Absent::refuse);
  metrics_.count_answers(answers);
  return {200, request.reply(name_, answers)};
}

Reply Routes::readiness(std::string_view other_keys) const {
  const bool is_ready = service_.is_ready();
  return {is_ready ? 200 : 503, fmt::format(R"({{{},"ready":{}}})", other_keys, is_ready)};
}

}  // namespace moot::server
