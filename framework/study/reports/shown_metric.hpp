// A metric as tables, charts and verdicts show it.
#pragma once

#include "core/statistics/metrics.hpp"
#include "study/reports/results.hpp"

namespace moot::reports {

struct ShownMetric {
  MetricInfo info;

  /// Reads this metric from a result or an average. NaN if it has none.
  [[nodiscard]] double of(const Json& result) const {
    return number(result.value(info.key, Json()));
  }
  [[nodiscard]] double loss(const Json& result) const { return info.as_loss(of(result)); }
  [[nodiscard]] double scale() const { return info.is_percent ? 100 : 1; }
  [[nodiscard]] int decimals() const { return info.is_percent ? 2 : info.higher_is_better ? 3 : 4; }

  /// Above a column or beside an axis: "recall %".
  [[nodiscard]] std::string heading() const {
    if (info.metric == Metric::balanced_accuracy) return "balanced acc. %";
    if (info.metric == Metric::brier) return "Brier";
    return std::string(info.name) + (info.is_percent ? " %" : "");
  }
  [[nodiscard]] bool is_of_positive_class() const {
    using enum Metric;
    return info.metric == precision || info.metric == recall || info.metric == f1 ||
           info.metric == average_precision;
  }
  /// Returns the name for the start of a title, such as "Recall".
  [[nodiscard]] std::string capitalised() const {
    std::string name = info.name;
    name[0] = static_cast<char>(std::toupper(name[0]));
    return name;
  }
  [[nodiscard]] std::string cell(double score) const { return fixed(scale() * score, decimals()); }
  /// Writes a score for a sentence, such as "5.9%" or "0.831".
  [[nodiscard]] std::string words(double score) const {
    return info.is_percent ? percent(score, 1) + '%' : fixed(score, 3);
  }
  [[nodiscard]] const char* best_word() const {
    return info.higher_is_better ? "highest" : "lowest";
  }
};

/// What such a metric is of, by the `positive` of a data set's or a stream's record.
inline std::string positive_words(const Json& record) {
  return record.contains("positive") ? "of the class '" + text(record, "positive") + "'"
                                     : "in the mean of the classes";
}

}  // namespace moot::reports
