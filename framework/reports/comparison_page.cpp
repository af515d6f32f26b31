#include <fmt/core.h>

#include "reports/comparison.hpp"
#include "reports/model_charts.hpp"

namespace moot::reports {
namespace {

/// Beyond this many data sets, charts of single systems are drawn for the best one only.
constexpr std::size_t most_sets_in_full = 8;

Chart error_chart(const Comparison& study, std::size_t d) {
  std::vector<Estimate> rows;
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    const Json& result = study.result(d, s);
    const Json& interval = result.at("error_interval");
    rows.push_back({study.systems[s], Pen::nth(s), 100 * number(result, "error"),
                    100 * number(interval.at(0)), 100 * number(interval.at(1))});
  }
  return interval_chart("Error on " + study.data_sets[d], "error %, with 95% interval", rows);
}

Chart cost_chart(const Comparison& study) {
  Plot plot{"Error against time", {"seconds to fit and predict", 0}, {"error %"}};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    plot.series.push_back(
        {{study.systems[s], Pen::nth(s), Mark::dots},
         {{seconds_of(study.average(s)), 100 * number(study.average(s), "error")}}});
  }
  return plot_chart(plot);
}

Chart critical_difference_chart(const Comparison& study) {
  const std::vector<std::size_t> order = study.order();
  std::vector<Estimate> ranked;
  std::vector<std::array<std::size_t, 2>> groups;
  for (std::size_t first = 0; first < order.size(); ++first) {
    const std::size_t s = order[first];
    ranked.push_back({study.systems[s], Pen::nth(s), number(study.average(s), "rank")});
    const auto joins = [&](std::size_t next) {
      return std::none_of(&order[first], &order[next],
                          [&](std::size_t other) { return study.differ(other, order[next]); });
    };
    std::size_t last = first;
    while (last + 1 < order.size() && joins(last + 1)) ++last;
    if (last > first && (groups.empty() || last > groups.back()[1]))
      groups.push_back({first, last});
  }
  return rank_chart("Critical-difference diagram", ranked, groups);
}

Chart reliability_chart(const Comparison& study, std::size_t d) {
  Plot plot{
      "Reliability", {"probability given to the prediction %", 0, 100}, {"accuracy %", 0, 100}};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    Series& series =
        plot.series.emplace_back(Series{{study.systems[s], Pen::nth(s), Mark::line_and_dots}});
    for (const Json& bin : study.result(d, s).at("reliability")) {
      if (number(bin, "rows") < 10) continue;
      series.points.push_back({100 * number(bin, "probability"), 100 * number(bin, "accuracy"), 0,
                               counted(bin.at("rows"), "row")});
    }
  }
  plot.series.push_back({{"calibrated", Pen::reference()}, {{0, 0}, {100, 100}}});
  return plot_chart(plot);
}

Chart rejection_chart(const Comparison& study, std::size_t d) {
  Plot plot{"Accuracy against rejection",
            {"rows rejected %", 0, 100},
            {"accuracy on the rest %", {}, 100}};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    Series& series = plot.series.emplace_back(Series{{study.systems[s], Pen::nth(s)}});
    for (const Json& step : study.result(d, s).at("rejection")) {
      // The last few rows would swing the curve by chance alone.
      if (number(step, "rejected") > 0.95) break;
      series.points.push_back({100 * number(step, "rejected"), 100 * number(step, "accuracy"), 0,
                               "--reject-below " + fixed(number(step, "below"), 2)});
    }
  }
  return plot_chart(plot);
}

void add_teams(Page& page, const Comparison& study, std::size_t d, bool in_full) {
  page.table(study.team_table(d));
  page.note(
      "Systems that share a team are listed once. The oracle is wrong only where every member is. "
      "Disagreement is how often two members differ, and a double fault is when both are wrong. "
      "Disputed rows, where the votes are not all alike, are the region of disagreement.");
  for (const std::size_t s : study.teams(d)) {
    if (!in_full || study.result(d, s).at("team").at("members").size() < 2) continue;
    page.chart(member_chart(study.result(d, s)),
               study.result(d, s).at("fold_errors").size() == 1
                   ? ""
                   : "Over all folds. Members on random rows or features are drawn anew in each, "
                     "which evens them out; --test shows one team.");
    page.chart(diversity_chart(study.result(d, s)));
  }
}

void add_data_set(Page& page, const Comparison& study, std::size_t d) {
  const bool in_full = study.data_sets.size() <= most_sets_in_full;
  const std::vector<std::size_t> shown = in_full ? study.order() : std::vector{study.best_on(d)};
  page.table(study.results_table(d), false);
  page.note(
      fmt::format("Predicting '{}', tested by {}. ± is the standard deviation over the folds. p "
                  "tests each error against "
                  "the best, with Holm's correction: under 0.05 the difference is significant.",
                  text(study.data(d), "target"), study.splitting(d)));
  if (!in_full) page.chart(error_chart(study, d));
  page.chart(reliability_chart(study, d),
             "Above the diagonal a system is too modest; below, too sure. Bins of under 10 rows "
             "are left out.");
  page.chart(rejection_chart(study, d),
             "What answering \"don't know\" to the least sure rows buys.");

  if (study.result(d, shown[0]).contains("boundaries")) {
    page.note(
        "The boundaries of the first fold's models, with some of its test rows. At most eight "
        "members are outlined; the shading covers every place where any two disagree.");
  }
  for (const std::size_t s : shown) {
    if (study.result(d, s).contains("boundaries")) page.chart(boundary_chart(study.result(d, s)));
  }
  add_teams(page, study, d, in_full);
  page.begin_fold("Confusion matrices", study.data_sets.size() == 1);
  for (const std::size_t s : shown) page.chart(confusion_chart(study.result(d, s)));
  page.end_fold();
  if (study.systems.size() > 1) {
    page.begin_fold("Every pair of systems");
    page.table(study.pairs_table(study.data(d).at("significance")));
    page.end_fold();
  }
}

}  // namespace

std::string comparison_page(const Json& json) {
  const Comparison study(json);
  const std::size_t sets = study.data_sets.size();
  Page page("Comparison of " + study.subject(), study.verdict());
  if (sets == 1) {
    page.chart(
        error_chart(study, 0),
        "Intervals may overlap and systems still differ: the tests pair them on the same rows.");
  }
  if (study.spans_data_sets()) page.chart(critical_difference_chart(study));
  page.chart(cost_chart(study));

  if (sets == 1) {
    page.heading(study.data_title(0));
    add_data_set(page, study, 0);
  } else {
    page.heading("Across the data sets");
    page.table(study.averages_table());
    page.table(study.errors_table());
    if (study.spans_data_sets()) page.table(study.pairs_table(json.at("significance")));
    page.heading("Each data set");
    for (std::size_t d = 0; d < sets && sets <= most_sets_in_full; ++d)
      page.chart(error_chart(study, d));
    for (std::size_t d = 0; d < sets; ++d) {
      page.begin_fold(study.data_title(d), d == 0);
      add_data_set(page, study, d);
      page.end_fold();
    }
  }
  add_record(page, json, "Times are summed over the folds; a shared team counts for each system.");
  return page.html();
}

}  // namespace moot::reports
