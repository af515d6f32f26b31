#include <fmt/format.h>

#include <numeric>

#include "study/reports/assessment.hpp"

namespace moot::reports {
namespace {

std::string level_name(const Json& result, std::size_t s) {
  return s == result.at("members") ? "all rows" : fmt::format("U({})", s);
}

Chart histogram_chart(const Json& result, std::size_t s) {
  const std::array<double, 2> range = result.at("confidence_range");
  const double margin = (range[1] - range[0]) / 30;
  Plot plot{fmt::format("OK and NOK: {}, {}", text(result, "system"), level_name(result, s)),
            {"confidence", range[0] - margin, range[1] + margin},
            {"% of votes of that kind", 0}};
  for (const bool ok : {true, false}) {
    const std::vector<double> counts = at_level(result, "histograms", s).at(ok ? "ok" : "nok");
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    Series& series = plot.series.emplace_back(
        Series{{fmt::format("{} ({:.0f})", ok ? "OK: right votes" : "NOK: wrong", total),
                Pen::nth(ok ? 0 : 1), Mark::bars}});
    for (std::size_t b = 0; b < counts.size(); ++b) {
      series.points.push_back(
          {std::lerp(range[0], range[1], b / (counts.size() - 1.0)), 100 * counts[b] / total});
    }
  }
  return plot_chart(plot);
}

Series roc_series(const Json& result, std::size_t s, const std::string& name, const Pen& pen) {
  Series series{{fmt::format("{}: {}", name, fixed(number(at_level(result, "auc", s)), 3)), pen}};
  for (const Json& point : at_level(result, "roc", s)) {
    series.points.push_back({100 * number(point.at(0)), 100 * number(point.at(1))});
  }
  return series;
}

Chart roc_chart(const std::string& title, std::vector<Series> curves) {
  curves.push_back({{"chance", Pen::reference()}, {{0, 0}, {100, 100}}});
  return plot_chart(
      {title, {"wrong votes trusted %", 0, 100}, {"right votes trusted %", 0, 100}, curves});
}

void add_overview(Page& page, const Study& study, std::size_t d) {
  std::vector<Series> curves;
  Plot aucs{
      "AUC for every s", {.label = "s: most votes for one class", .whole = true}, {"AUC on U(s)"}};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    const Json& result = study.result(d, s);
    curves.push_back(roc_series(result, result.at("focus"), study.systems[s], Pen::nth(s)));
    Series& series =
        aucs.series.emplace_back(Series{{study.systems[s], Pen::nth(s), Mark::line_and_dots}});
    for (const std::size_t level : levels_of(result, 200)) {
      series.points.push_back({1.0 * level, number(at_level(result, "auc", level)), 0,
                               counted(at_level(result, "unclear_rows", level), "row")});
    }
  }
  page.chart(roc_chart("ROC and AUC on the unclear rows", curves),
             "Votes are trusted from the most confident down.");
  page.chart(plot_chart(aucs), "At the left the members disagree most, and the rows are few.");
}

void add_measure(Page& page, const Json& result, bool in_full) {
  const std::size_t members = result.at("members");
  const std::size_t focus = result.at("focus");
  page.chart(histogram_chart(result, members));
  if (focus != members) page.chart(histogram_chart(result, focus));
  std::vector<Series> curves;
  for (const std::size_t s : levels_of(result, 5)) {
    curves.push_back(roc_series(result, s, level_name(result, s), Pen::nth(curves.size())));
  }
  page.chart(roc_chart("ROC and AUC: " + text(result, "system"), curves));
  if (!in_full || members == 1) return;
  page.begin_fold(text(result, "system") + ", s by s");
  for (const std::size_t s : levels_of(result, 20)) {
    page.chart(histogram_chart(result, s));
    page.chart(
        roc_chart(fmt::format("ROC and AUC: {}, {}", text(result, "system"), level_name(result, s)),
                  {roc_series(result, s, level_name(result, s), Pen::nth(0))}));
  }
  page.end_fold();
}

Chart improvement_chart(const Study& study) {
  Plot plot{"Improvement against AUC", {"AUC on the unclear rows"}, {"points of error saved"}};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    Series& series = plot.series.emplace_back(Series{{study.systems[s], Pen::nth(s), Mark::dots}});
    for (std::size_t d = 0; d < study.data_sets.size(); ++d) {
      const Json& result = study.result(d, s);
      series.points.push_back({number(result, "focus_auc"), 100 * number(result, "improvement"), 0,
                               study.data_sets[d]});
    }
  }
  return plot_chart(plot);
}

}  // namespace

Page assessment_page(const Json& json) {
  const Study study(json);
  const std::size_t sets = study.data_sets.size();
  Page page("Confidence measures of " + study.subject(), assessment_verdict(study));
  if (sets == 1) {
    add_overview(page, study, 0);
    page.heading(study.data_title(0));
  } else {
    page.chart(improvement_chart(study), "One mark for each data set and system.");
    page.table(assessment_averages(study));
    page.heading("Each data set");
  }
  page.note(
      "A member's vote on a test row is OK if it is right and NOK if not; a good measure is more "
      "confident of OK votes. That matters most on the unclear rows U(s), where no class gets more "
      "than s votes. Unless an s is named, it is the smallest that covers 5% of the rows. "
      "Improvement is the points of error saved against the plain mean of the same team.");
  for (std::size_t d = 0; d < sets; ++d) {
    if (sets > 1) page.begin_fold(study.data_title(d), d == 0);
    page.table(assessment_table(study, d), false);
    page.note(fmt::format("Predicting '{}', tested by {}.", text(study.data(d), "target"),
                          study.splitting(d)));
    if (sets > 1) add_overview(page, study, d);
    for (std::size_t s = 0; s < study.systems.size(); ++s) {
      page.subheading(study.systems[s]);
      add_measure(page, study.result(d, s), sets <= 4);
    }
    if (sets > 1) page.end_fold();
  }
  add_record(page, json, "The votes of all folds are pooled.");
  return page;
}

}  // namespace moot::reports
