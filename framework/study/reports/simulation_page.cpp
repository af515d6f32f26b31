#include <fmt/format.h>

#include "core/statistics/significance.hpp"
#include "study/reports/model_charts.hpp"
#include "study/reports/trace_charts.hpp"

namespace moot::reports {
namespace {

/// Half the width of the interval of a result's error; 0 after a single run.
double margin_of(const Json& result, std::size_t runs) {
  return runs > 1 ? interval_reach(runs) * number(result, "standard_error") : 0;
}

Verdict simulation_verdict(const Json& json) {
  std::vector<const Json*> order;
  for (const Json& result : json.at("results")) order.push_back(&result);
  std::ranges::stable_sort(order, {}, [](const Json* result) { return number(*result, "error"); });
  const Json& best = *order.at(0);
  Verdict verdict{
      fmt::format("{} {} {}%, where the best possible is {}%.", text(best, "system"),
                  order.size() > 1 ? "has the lowest error," : "has an error of",
                  percent(number(best, "error"), 1), percent(number(json, "bayes_error"), 1)),
      fmt::format("The mean of {} of {}.", counted(json.at("runs"), "run"),
                  counted(json.at("steps"), "step"))};
  if (order.size() > 1) {
    const Json& next = *order[1];
    const bool clear = json.at("runs") > 1 &&
                       number(next, "error") - number(best, "error") >
                           std::hypot(margin_of(best, json["runs"]), margin_of(next, json["runs"]));
    verdict.detail += fmt::format(" Next is {}, with {}%{}.", text(next, "system"),
                                  percent(number(next, "error"), 1),
                                  clear ? "" : ": the gap is within the sampling error");
  }
  return verdict;
}

void add_simulated_errors(Page& page, const Json& json) {
  const std::vector<double> steps = json.at("trace").at("steps");
  const std::size_t reach = smoothing_reach(steps, number(json, "runs"));
  Plot plot{"Error over time", {"step", 0, steps.back(), true}, {"error %"}};
  std::vector<Estimate> means;
  for (const Json& result : json.at("results")) {
    const LegendEntry entry{result.at("system"), Pen::nth(means.size())};
    plot.series.push_back(
        {entry, RateTrace{steps, result.at("trace").at("error")}.smoothed(reach)});
    const double error = 100 * number(result, "error");
    const double margin = 100 * margin_of(result, json.at("runs"));
    means.push_back({entry.name, entry.pen, error, std::max(0.0, error - margin),
                     std::min(100.0, error + margin)});
  }
  plot.series.push_back({{"Bayes error", Pen::reference()},
                         RateTrace{steps, json.at("trace").at("bayes_error")}.smoothed(reach)});
  const double bayes = 100 * number(json, "bayes_error");
  means.push_back({"Bayes error", Pen::reference(), bayes, bayes, bayes});
  page.chart(plot_chart(plot), smoothing_note(steps, reach, "step"));
  page.chart(interval_chart("Error over all steps", "error %, with 95% interval", means));
}

/// The final weights along the optimal ones: the factor K of Tomas (2008), equation 4.32.
double inflation_of(const Json& result) {
  double along = 0;
  double squares = 0;
  for (const Json& figure : result.at("trace").at("figures")) {
    if (!figure.contains("optimal")) continue;
    const double optimal = number(figure["optimal"].back());
    along += number(figure.at("value").back()) * optimal;
    squares += optimal * optimal;
  }
  return along / squares;
}

}  // namespace

Summary simulation_summary(const Json& json, ReportFormat /*format*/) {
  Table table{fmt::format("{}: {} of {}", text(json, "scenario"), counted(json.at("runs"), "run"),
                          counted(json.at("steps"), "step")),
              {"system", "error %", "standard error", "log loss", "weights / optimal"}};
  for (const Json& result : json.at("results")) {
    table.rows.push_back({result.at("system"), percent(number(result, "error")),
                          percent(number(result, "standard_error")),
                          fixed(number(result, "log_loss"), 4), fixed(inflation_of(result), 2)});
  }
  table.rows.push_back({"Bayes error", percent(number(json, "bayes_error"))});
  return {simulation_verdict(json), {table}};
}

Page simulation_page(const Json& json) {
  const Json& results = json.at("results");
  const Summary summary = simulation_summary(json, ReportFormat::html);
  Page page(fmt::format("{} in the scenario {}", counted(results.size(), "system"),
                        text(json, "scenario")),
            summary.verdict);
  add_simulated_errors(page, json);
  page.table(summary.tables[0]);
  add_figures(page, results, json.at("trace").at("steps"), "step");
  if (results.at(0).contains("boundaries")) {
    page.heading("Where the first run ended");
    page.note(
        "With rows from the final population. With two classes, non-negative weights keep a "
        "system's boundary "
        "inside the region where its members disagree.");
  }
  for (const Json& result : results) {
    if (result.contains("boundaries")) page.chart(boundary_chart(result));
  }
  add_record(
      page, json,
      fmt::format("Each run drew {} to train on.", counted(json.at("training_rows"), "row")));
  return page;
}

}  // namespace moot::reports
