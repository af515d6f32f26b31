#include <fmt/format.h>

#include "study/reports/comparison.hpp"
#include "study/reports/trace_charts.hpp"

namespace moot::reports {
namespace {

ShownMetric stream_metric(const Json& json) {
  return {metric_named(json.value("metric", "error"))};
}

Verdict stream_verdict(const Json& json) {
  if (json.at("labelled_rows") == 0) {
    return {"No label arrived, so there is nothing to score.",
            fmt::format("{} got an answer.", counted(json.at("rows"), "row"))};
  }
  const Json& results = json.at("results");
  const ShownMetric metric = stream_metric(json);
  const auto loss = [&](const Json& result) {
    return json.contains("metric") ? metric.loss(result) : -number(result, "accuracy");
  };
  const Json& best =
      *std::min_element(results.begin(), results.end(),
                        [&](const Json& a, const Json& b) { return loss(a) < loss(b); });
  const std::string lead =
      json.contains("metric")
          ? fmt::format("has the {}{}{} {}. It ",
                        results.size() > 1 ? metric.best_word() + std::string(" ") : "",
                        metric.info.name, results.size() > 1 ? "," : "",
                        metric.words(metric.of(best)))
      : results.size() > 1 ? "does best: it "
                           : "";
  const double gain = number(best, "accuracy") - number(json, "no_change_accuracy");
  return {
      fmt::format("{} {}gets {}% of the rows right, {} repeating the last label.",
                  text(best, "system"), lead, percent(number(best, "accuracy"), 1),
                  std::abs(gain) < 0.0005
                      ? "no more than"
                      : fmt::format("{} points {} than", percent(std::abs(gain), 1),
                                    gain > 0 ? "more" : "fewer")),
      fmt::format(
          "Each of {} was predicted before its label was seen{}, after a warm-up of {}.",
          counted(json.at("labelled_rows"), "row"),
          json.at("delay") > 0 ? fmt::format(", {} later", counted(json.at("delay"), "row")) : "",
          counted(json.at("warmup"), "row"))};
}

void add_stream_errors(Page& page, const Json& results) {
  const Json& first = results.at(0).at("trace");
  const std::vector<double> steps = first.at("steps");
  if (steps.empty()) return;
  const std::size_t reach = smoothing_reach(steps, 1) / 2;
  Plot recent{"Error over time", {"row", 0, steps.back(), true}, {"error %", 0}};
  Plot so_far{"Error so far", recent.x, {"error % since the start", 0}};
  const auto add = [&](const LegendEntry& entry, const Json& trace, const char* key) {
    const RateTrace errors{trace.at("steps"), trace.at(key)};
    recent.series.push_back({entry, errors.smoothed(reach)});
    so_far.series.push_back({entry, errors.cumulative()});
  };
  for (std::size_t s = 0; s < results.size(); ++s) {
    add({results[s].at("system"), Pen::nth(s)}, results[s].at("trace"), "error");
  }
  add({"no change", Pen::reference()}, first, "no_change_error");
  for (std::size_t s = 0; s < results.size(); ++s) {
    const std::vector<int> drifts = results[s].at("trace").value("drifts", std::vector<int>());
    Series marks{{"drift in " + text(results[s], "system"), Pen::nth(s), Mark::dots}};
    for (std::size_t run = 0; run < std::min(drifts.size(), steps.size()); ++run) {
      if (drifts[run] > 0) marks.points.push_back({steps[run], 0});
    }
    if (!marks.points.empty()) recent.series.push_back(std::move(marks));
  }
  page.chart(plot_chart(recent), smoothing_note(steps, reach, "row"));
  page.chart(plot_chart(so_far));
}

Table member_table(const Json& result) {
  Table table{"", {"member", "accuracy %"}};
  for (std::size_t m = 0; m < result.at("members").size(); ++m) {
    table.rows.push_back({fmt::format("{} {}", m + 1, result["members"][m].get<std::string>()),
                          percent(number(result.at("member_accuracy").at(m)))});
  }
  return table;
}

/// One stream of several, as its own results would be.
Json stream_at(const Comparison& study, std::size_t d) {
  Json one = study.data(d);
  for (std::size_t s = 0; s < study.systems.size(); ++s)
    one["results"].push_back(study.result(d, s));
  if (study.json.at("metric_was_named")) one["metric"] = study.json["metric"];
  return one;
}

Verdict verdict_on_streams(const Comparison& study) {
  if (study.data_sets.size() == 1) return stream_verdict(stream_at(study, 0));
  double no_change = 0;
  for (const Json& stream : study.json.at("data"))
    no_change += number(stream, "no_change_accuracy") / study.data_sets.size();
  const bool lacks_streams = study.spans_data_sets() && study.test_across_sets().empty();
  return {study.ranking_in_words(),
          fmt::format("Each row was predicted before its label was seen. Repeating the last label "
                      "gets {}% wrong.{}",
                      percent(1 - no_change, 1),
                      lacks_streams ? " The streams are too few for a test across them." : "")};
}

Table stream_averages(const Comparison& study) {
  Table table{
      "Averages over " + counted(study.data_sets.size(), "stream"),
      {"system", "rank", study.metric.heading(), "accuracy %", "log loss", "kappa-temporal"}};
  for (const std::size_t s : study.order()) {
    const Json& average = study.average(s);
    table.rows.push_back(
        {study.systems[s], fixed(number(average, "rank"), 2),
         study.metric.cell(study.metric.of(average)), percent(number(average, "accuracy")),
         fixed(number(average, "log_loss"), 4), fixed(number(average, "kappa_temporal"), 3)});
  }
  return table;
}

}  // namespace

Summary streams_summary(const Json& json, ReportFormat format) {
  const Comparison study(json);
  Summary summary{verdict_on_streams(study),
                  {study.scores_table(format == ReportFormat::latex), stream_averages(study)}};
  if (!study.spans_data_sets()) return summary;
  summary.tables.push_back(study.pairs_table(json["significance"]));
  if (!study.test_across_sets().empty()) summary.tables.push_back(study.further_tests_table());
  return summary;
}

Page streams_page(const Json& json) {
  const Comparison study(json);
  Page page(fmt::format("{} on {}", counted(study.systems.size(), "system"),
                        counted(study.data_sets.size(), "stream")),
            verdict_on_streams(study));
  if (study.spans_data_sets()) page.chart(critical_difference_chart(study));
  page.heading("Across the streams");
  page.table(stream_averages(study));
  page.table(study.scores_table(false));
  if (study.spans_data_sets()) add_tests_across_sets(page, study);
  page.heading("Each stream");
  for (std::size_t d = 0; d < study.data_sets.size(); ++d) {
    const Json one = stream_at(study, d);
    page.begin_fold(study.data_sets[d], d == 0);
    page.note(stream_verdict(one).detail);
    add_stream_errors(page, one["results"]);
    page.table(stream_table(one), false);
    page.end_fold();
  }
  add_record(page, json, "");
  return page;
}

Table stream_table(const Json& json) {
  Table table{"Results", {"system", "accuracy %", "log loss", "kappa-temporal"}};
  const ShownMetric chosen = stream_metric(json);
  const bool adds_chosen = json.contains("metric") && chosen.info.metric != Metric::log_loss;
  if (adds_chosen)
    table.header.push_back(chosen.heading() +
                           (chosen.is_of_positive_class() ? ' ' + positive_words(json) : ""));
  for (const Json& result : json.at("results")) {
    table.rows.push_back({result.at("system"), percent(number(result, "accuracy")),
                          fixed(number(result, "log_loss"), 4),
                          fixed(number(result, "kappa_temporal"), 3)});
    if (adds_chosen) table.rows.back().push_back(chosen.cell(chosen.of(result)));
  }
  table.rows.push_back({"no change", percent(number(json, "no_change_accuracy"))});
  return table;
}

Page stream_page(const Json& json) {
  const Json& results = json.at("results");
  Page page(
      fmt::format("{} on the stream {}", counted(results.size(), "system"), text(json, "data")),
      stream_verdict(json));
  add_stream_errors(page, results);
  page.table(stream_table(json));
  page.note(
      "No change repeats the latest label to have arrived. Kappa-temporal is the share of its "
      "errors that a system saves: 0 is no better, and 1 is perfect.");
  for (const Json& result : results) {
    if (result.value("member_accuracy", Json::array()).size() < 2) continue;
    page.begin_fold("The members of " + text(result, "system"));
    page.table(member_table(result), false);
    page.end_fold();
  }
  add_figures(page, results, Json::array(), "row");
  add_record(
      page, json,
      fmt::format("Rows skipped: {}. Labels still awaited: {}; expired: {}; matching no row: {}.",
                  number(json, "skipped_rows"), number(json, "pending"), number(json, "expired"),
                  number(json, "unmatched_labels")));
  return page;
}

}  // namespace moot::reports
