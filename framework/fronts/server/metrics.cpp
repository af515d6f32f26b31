#include "fronts/server/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fronts/server/row_routes.hpp"

namespace moot::server {
namespace {

/// As the value of a label, where these three alone have a meaning.
std::string label_value(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '\\' || letter == '"' || letter == '\n') escaped += '\\';
    escaped += letter == '\n' ? 'n' : letter;
  }
  return escaped;
}

class Exposition {
 public:
  /// Starts a metric, to which the next samples belong.
  Exposition& metric(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    text += fmt::format("# HELP moot_{0} {1}\n# TYPE moot_{0} {2}\n", name, help, type);
    return *this;
  }
  /// `rest` is what follows the metric's name: a suffix, and labels.
  void sample(double value, std::string_view rest = "") {
    text += fmt::format("moot_{}{} {}\n", name_, rest,
                        std::isnan(value) ? "NaN" : fmt::to_string(value));
  }

  std::string text;

 private:
  std::string_view name_;
};

}  // namespace

void Metrics::count_request(std::string_view route, int status, double seconds) {
  const std::scoped_lock lock(mutex_);
  Route& counts = routes_[route];
  ++counts.by_status[status];
  ++counts.by_duration[std::ranges::lower_bound(bounds, seconds) - bounds.begin()];
  counts.seconds += seconds;
}

void Metrics::count_answers(const Service::Answers& answers) {
  const std::size_t classes = answers.classes.size();
  std::vector<std::uint64_t> counts(classes + 1);
  for (std::size_t r = 0; r < row_count(answers); ++r)
    ++counts[answers.decision.decide(probabilities_of(answers, r)).value_or(classes)];
  const std::scoped_lock lock(mutex_);
  for (std::size_t k = 0; k <= classes; ++k) {
    if (counts[k] > 0) answers_[k < classes ? answers.classes[k] : ""] += counts[k];
  }
}

void Metrics::count_unknown_labels(std::size_t labels) {
  const std::scoped_lock lock(mutex_);
  unknown_labels_ += labels;
}

void Metrics::count_reload(bool succeeded) {
  const std::scoped_lock lock(mutex_);
  ++(succeeded ? reloads_ : failed_reloads_);
}

std::string Metrics::text(const Service::Status& status) const {
  Exposition out;
  out.metric("observed_rows_total", "counter", "Rows observed.").sample(status.observed);
  out.metric("learnt_labels_total", "counter", "Labels learnt.").sample(status.learnt);
  out.metric("scored_labels_total", "counter", "Labels that found their rows.")
      .sample(status.labelled);
  out.metric("pending_rows", "gauge", "Rows that await a label.").sample(status.pending);
  out.metric("expired_rows_total", "counter", "Rows given up for newer ones.")
      .sample(status.expired);
  out.metric("drifts_total", "counter", "Signals of the drift detector.").sample(status.drifts);
  out.metric("rolling_labels", "gauge", "Labels in the rolling scores.").sample(status.scored);
  out.metric("rolling_accuracy", "gauge", "Accuracy on the latest labels.").sample(status.accuracy);
  out.metric("rolling_log_loss", "gauge", "Log loss on the latest labels.").sample(status.log_loss);
  out.metric("unseen_categories_total", "counter", "Cells with a category that the model lacks.")
      .sample(status.unseen_categories);
  const auto for_columns = [&](auto figure, std::string_view name, std::string_view help) {
    out.metric(name, "gauge", help);
    for (const Service::ColumnDrift& drift : status.columns)
      out.sample(drift.*figure, fmt::format(R"({{column="{}"}})", label_value(drift.column)));
  };
  using Drift = Service::ColumnDrift;
  for_columns(&Drift::distance, "column_distance", "How far the latest rows are from training.");
  for_columns(&Drift::is_shifted, "column_shifted", "1 if that is more than chance.");
  for_columns(&Drift::missing_share, "column_missing_share", "Missing cells in the latest rows.");

  const std::scoped_lock lock(mutex_);
  out.metric("unknown_labels_total", "counter", "Labels for which no row was waiting.")
      .sample(unknown_labels_);
  out.metric("reloads_total", "counter", "Attempts to reload the model.");
  out.sample(reloads_, R"({result="loaded"})");
  out.sample(failed_reloads_, R"({result="failed"})");
  out.metric("predictions_total", "counter", "Rows answered, by answer.");
  for (const auto& [label, rows] : answers_)
    out.sample(rows, fmt::format(R"({{prediction="{}"}})", label_value(label)));
  out.metric("requests_total", "counter", "Requests, by route and HTTP status.");
  for (const auto& [name, route] : routes_) {
    for (const auto& [code, requests] : route.by_status)
      out.sample(requests, fmt::format(R"({{route="{}",code="{}"}})", name, code));
  }
  out.metric("request_seconds", "histogram", "Time from a whole request to its reply.");
  for (const auto& [name, route] : routes_) {
    std::uint64_t requests = 0;
    for (std::size_t i = 0; i < route.by_duration.size(); ++i) {
      out.sample(requests += route.by_duration[i],
                 fmt::format(R"(_bucket{{route="{}",le="{}"}})", name,
                             i < bounds.size() ? fmt::to_string(bounds[i]) : "+Inf"));
    }
    out.sample(route.seconds, fmt::format(R"(_sum{{route="{}"}})", name));
    out.sample(requests, fmt::format(R"(_count{{route="{}"}})", name));
  }
  return std::move(out.text);
}

}  // namespace moot::server
