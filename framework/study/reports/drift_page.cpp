// The tables and the page of `moot drift`.
#include <fmt/format.h>

#include "study/reports/results.hpp"

namespace moot::reports {
namespace {

Verdict drift_verdict(const Json& json) {
  std::vector<std::string> shifted;
  for (const Json& column : json.at("columns")) {
    if (column.at("shifted")) shifted.push_back(text(column, "column"));
  }
  const std::string compared = fmt::format(
      "{} of {} were compared with the training rows of {}, in {}.",
      counted(json.at("rows"), "row"), text(json, "data"), text(json.at("systems").at(0), "name"),
      counted(json.at("columns").size(), "column"));
  if (shifted.empty()) return {"No column has shifted by more than chance.", compared};
  const std::size_t count = shifted.size();
  shifted.resize(std::min<std::size_t>(count, 3));
  return {
      count > shifted.size()
          ? fmt::format("{} columns have shifted, most of all {}.", count, names_in_words(shifted))
          : fmt::format("{} {} shifted.", names_in_words(shifted), count == 1 ? "has" : "have"),
      compared + " A shift need not make the answers worse; only labelled rows can tell that."};
}

Table drift_table(const Json& json) {
  Table table{"Each column against its profile",
              {"column", "shifted", "largest change", "training range", "range", "distance"},
              5};
  for (const Json& column : json.at("columns")) {
    table.rows.push_back({text(column, "column"), column.at("shifted") ? "yes" : "no",
                          text(column, "change"), text(column, "training_range"),
                          text(column, "range"), fixed(number(column, "distance"), 3)});
  }
  return table;
}

Chart curve_chart(const Json& column) {
  const bool is_date = text(column, "type") == "date";
  Plot plot{text(column, "column"),
            {is_date ? "year" : "value"},
            {"% of values at or below", 0, 100},
            {{{"training", Pen::reference()}}, {{"new rows", Pen::nth(0)}}}};
  for (const Json& point : column.at("curve")) {
    const double value = is_date ? year_of(number(point.at(0))) : number(point.at(0));
    for (const std::size_t s : {0, 1})
      plot.series[s].points.push_back({value, 100 * number(point.at(1 + s))});
  }
  return plot_chart(plot);
}

Chart shares_chart(const Json& column) {
  const double none = std::nan("");
  std::vector<Estimate> rows;
  for (const Json& share : column.at("shares")) {
    const std::string name = share.at(0);
    rows.push_back({"training: " + name, Pen::reference(), 100 * number(share.at(1)), none, none});
    rows.push_back({"new: " + name, Pen::nth(0), 100 * number(share.at(2)), none, none});
  }
  return interval_chart(text(column, "column"), "% of values", rows, 1);
}

}  // namespace

Summary drift_summary(const Json& json, ReportFormat /*format*/) {
  return {drift_verdict(json), {drift_table(json)}};
}

Page drift_page(const Json& json) {
  constexpr std::size_t most_ranked = 15;
  constexpr std::size_t most_charts = 12;
  Page page(fmt::format("Drift in {}", text(json, "data")), drift_verdict(json));
  std::vector<Estimate> distances;
  std::vector<const Json*> shifted;
  for (const Json& column : json.at("columns")) {
    const bool is_shifted = column.at("shifted");
    if (is_shifted && shifted.size() < most_charts) shifted.push_back(&column);
    if (distances.size() == most_ranked) continue;
    distances.push_back({text(column, "column"), is_shifted ? Pen::nth(1) : Pen::reference(),
                         number(column, "distance"), std::nan(""), std::nan("")});
  }
  page.chart(interval_chart("Distance from the training rows", "distance", distances, 3),
             "0 is the same distribution, and 1 is one with nothing in common. Columns in colour "
             "have shifted by more than chance.");
  if (!shifted.empty()) page.heading("The columns that have shifted");
  for (const Json* column : shifted) {
    if (!column->contains("curve") && !column->contains("shares")) continue;
    page.chart(column->contains("curve") ? curve_chart(*column) : shares_chart(*column),
               text(*column, "change") + '.');
  }
  page.table(drift_table(json));
  add_record(page, json, "No labels were used.");
  return page;
}

}  // namespace moot::reports
