#include <fmt/format.h>

#include "study/reports/class_charts.hpp"
#include "study/reports/comparison.hpp"
#include "study/reports/importance.hpp"
#include "study/reports/model_charts.hpp"
#include "study/reports/where_and_why.hpp"

namespace moot::reports {
namespace {

/// Beyond this many data sets, charts of single systems are drawn for the best one only.
constexpr std::size_t most_sets_in_full = 8;

Chart score_chart(const Comparison& study, std::size_t d) {
  const ShownMetric& metric = study.metric;
  std::vector<Estimate> rows;
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    const Json& result = study.result(d, s);
    const Json interval = result.value("score_interval", result.at("error_interval"));
    rows.push_back({study.systems[s], Pen::nth(s), metric.scale() * metric.of(result),
                    metric.scale() * number(interval.at(0)),
                    metric.scale() * number(interval.at(1))});
  }
  return interval_chart(metric.capitalised() + " on " + study.data_sets[d],
                        metric.heading() + ", with 95% interval", rows,
                        std::min(metric.decimals(), 3));
}

Chart cost_chart(const Comparison& study) {
  const ShownMetric& metric = study.metric;
  const bool fits = study.json.at("command") != "evaluate";
  Plot plot{metric.capitalised() + " against time",
            {fits ? "seconds to fit and predict" : "seconds to predict", 0},
            {metric.heading()}};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    plot.series.push_back(
        {{study.systems[s], Pen::nth(s), Mark::dots},
         {{seconds_of(study.average(s)), metric.scale() * metric.of(study.average(s))}}});
  }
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

void add_scores(Page& page, const Comparison& study, std::size_t d) {
  page.table(study.results_table(d), false);
  page.note(fmt::format(
      "Predicting '{}', tested by {}. {}p tests each {} against the {}, with Holm's correction: "
      "under "
      "0.05 the difference is significant. Precision, recall, F1 and average precision are {}.",
      text(study.data(d), "target"), study.splitting(d),
      study.result(d, 0).at("fold_errors").size() > 1
          ? "± is the standard deviation over the folds. "
          : "",
      study.metric.info.name, study.control ? "control" : "best", positive_words(study.data(d))));
  if (const Table decisions = study.decisions_table(d); !decisions.rows.empty()) {
    page.table(decisions);
    page.note(
        "An unanswered row counts as wrong in the scores above. The coverage is how often a row's "
        "prediction set holds its class.");
  }
  page.begin_fold("Further scores");
  page.table(study.further_table(d), false);
  page.end_fold();
}

void add_data_set(Page& page, const Comparison& study, std::size_t d) {
  const bool in_full = study.data_sets.size() <= most_sets_in_full;
  const std::vector<std::size_t> shown = in_full ? study.order() : std::vector{study.best_on(d)};
  add_scores(page, study, d);
  if (!in_full) page.chart(score_chart(study, d));
  for (const Table& table : where_tables(study, d)) page.table(table);
  if (in_full && study.data_sets.size() > 1) add_contrast_charts(page, study, d);
  add_trust_maps(page, study, d, in_full ? 3 : 1);
  add_class_charts(page, study, d, study.best_on(d));

  const Json& best = study.result(d, study.best_on(d));
  page.subheading(best.contains("importances") ? "What matters, and how sure the answers are"
                                               : "How sure the answers are");
  if (best.contains("importances"))
    add_importance_chart(page, text(best, "system"), best["importances"],
                         {info_of(Metric::log_loss)});
  page.chart(reliability_chart(study, d),
             "Above the diagonal a system is too modest; below, too sure. Bins of under 10 rows "
             "are left out.");
  page.chart(rejection_chart(study, d),
             "What answering \"don't know\" to the least sure rows buys.");

  page.begin_fold("Confusion matrices", study.data_sets.size() == 1);
  for (const std::size_t s : shown) page.chart(confusion_chart(study.result(d, s)));
  page.end_fold();
  if (study.systems.size() > 1) {
    page.begin_fold("Tests of pairs of systems");
    page.table(study.pairs_table(study.data(d).at("significance")));
    page.end_fold();
  }
  page.begin_fold("Inside the teams");
  add_teams(page, study, d, in_full);
  if (best.contains("boundaries")) {
    page.note(
        "The boundaries of the first fold's models, with some of its test rows. At most eight "
        "members are outlined; the shading covers every place where any two disagree.");
  }
  for (const std::size_t s : shown) {
    if (study.result(d, s).contains("boundaries")) page.chart(boundary_chart(study.result(d, s)));
  }
  page.end_fold();
}

}  // namespace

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
  const std::string test = study.test_across_sets();
  return rank_chart("Critical-difference diagram", ranked, groups,
                    number(study.json.at("significance"), "critical_difference"),
                    test == "wilcoxon"  ? " (Wilcoxon, Holm)"
                    : test == "nemenyi" ? " (Nemenyi)"
                    : test == "ranks"   ? " (by ranks)"
                                        : "");
}

void add_tests_across_sets(Page& page, const Comparison& study) {
  const Json& significance = study.json.at("significance");
  page.begin_fold("Tests of pairs of systems", significance.at("pairs").size() <= 10);
  page.table(study.pairs_table(significance));
  if (const Table further = study.further_tests_table(); !further.rows.empty()) page.table(further);
  page.end_fold();
}

Page comparison_page(const Json& json) {
  const Comparison study(json);
  const std::size_t sets = study.data_sets.size();
  const bool fits = json.at("command") != "evaluate";
  Page page((fits ? "Comparison of " : "Evaluation of ") + study.subject(), study.verdict());
  if (sets == 1) {
    page.chart(
        score_chart(study, 0),
        "Intervals may overlap and systems still differ: the tests pair them on the same rows.");
  }
  if (study.spans_data_sets()) page.chart(critical_difference_chart(study));
  page.chart(cost_chart(study));
  add_contrast_charts(page, study, {});

  if (sets == 1) {
    page.heading(study.data_title(0));
    add_data_set(page, study, 0);
  } else {
    page.heading("Across the data sets");
    page.table(study.averages_table());
    page.table(study.scores_table(false));
    if (study.spans_data_sets()) add_tests_across_sets(page, study);
    page.heading("Each data set");
    for (std::size_t d = 0; d < sets && sets <= most_sets_in_full; ++d)
      page.chart(score_chart(study, d));
    for (std::size_t d = 0; d < sets; ++d) {
      page.begin_fold(study.data_title(d), d == 0);
      add_data_set(page, study, d);
      page.end_fold();
    }
  }
  add_record(page, json,
             fits ? "Times are summed over the folds; a shared team counts for each system." : "");
  return page;
}

}  // namespace moot::reports
