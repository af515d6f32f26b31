#include "study/reports/importance.hpp"

#include <fmt/format.h>

namespace moot::reports {
namespace {

ShownMetric metric_of(const Json& json) { return {metric_named(text(json, "metric"))}; }

Verdict importance_verdict(const Json& json) {
  const ShownMetric metric = metric_of(json);
  const std::string system = text(json.at("systems").at(0), "name");
  std::vector<std::string> clear;
  for (const Json& column : json.at("importances")) {
    if (number(column, "low") > 0) clear.push_back(text(column, "column"));
  }
  const std::string detail = fmt::format(
      "Shuffling {} of the {} clearly worsens its {}, which is {} on {} of {}. Columns that stand "
      "in "
      "for one another each seem to matter less than they do together.",
      clear.size(), counted(json.at("importances").size(), "column"), metric.info.name,
      metric.words(number(json, "score")), counted(json.at("rows"), "row"), text(json, "data"));
  if (clear.empty()) return {fmt::format("No column clearly matters to {}.", system), detail};
  clear.resize(std::min<std::size_t>(clear.size(), 3));
  return {fmt::format("{} relies most on {}.", system, names_in_words(clear)), detail};
}

Table importance_table(const Json& json) {
  const ShownMetric metric = metric_of(json);
  Table table{fmt::format("How much worse the {} gets when a column is shuffled", metric.heading()),
              {"column", "importance", "deviation", "95% from", "to"}};
  for (const Json& column : json.at("importances")) {
    std::vector<std::string>& row = table.rows.emplace_back(1, text(column, "column"));
    for (const char* key : {"importance", "deviation", "low", "high"})
      row.push_back(fixed(metric.scale() * number(column, key), metric.info.is_percent ? 2 : 4));
  }
  return table;
}

}  // namespace

void add_importance_chart(Page& page, const std::string& system, const Json& importances,
                          const ShownMetric& metric) {
  constexpr std::size_t most_shown = 15;
  std::vector<Estimate> rows;
  for (const Json& column : importances) {
    if (rows.size() == most_shown) break;
    const auto scaled = [&](const char* key) { return metric.scale() * number(column, key); };
    rows.push_back(
        {text(column, "column"), Pen::nth(0), scaled("importance"), scaled("low"), scaled("high")});
  }
  page.chart(
      interval_chart(
          "Importance of columns: " + system,
          fmt::format("{} in {}", metric.info.higher_is_better ? "fall" : "rise", metric.heading()),
          rows, metric.info.is_percent ? 2 : 3),
      "How much worse the answers get when a column's cells are shuffled among the rows, with "
      "95% intervals. It shows what the model relies on, which need not be a cause.");
}

Summary importance_summary(const Json& json, ReportFormat /*format*/) {
  return {importance_verdict(json), {importance_table(json)}};
}

Page importance_page(const Json& json) {
  const std::string system = text(json.at("systems").at(0), "name");
  Page page(fmt::format("The columns of {}", system), importance_verdict(json));
  if (!json.at("importances").empty())
    add_importance_chart(page, system, json["importances"], metric_of(json));
  page.table(importance_table(json));
  add_record(page, json,
             fmt::format("Each column was shuffled {}.", counted(json.at("repeats"), "time")));
  return page;
}

}  // namespace moot::reports
