#include <fmt/format.h>

#include <numeric>

#include "core/statistics/significance.hpp"
#include "study/reports/where_and_why.hpp"

namespace moot::reports {
namespace {

using TextRow = std::vector<std::string>;

/// Returns the metrics that follow the chosen one in a main table.
std::vector<ShownMetric> metrics_beside(const ShownMetric& chosen, bool with_rare_class) {
  using enum Metric;
  std::vector<Metric> wanted = {error, balanced_accuracy, macro_f1, log_loss, brier};
  if (with_rare_class) wanted.insert(wanted.begin() + 1, {auc, average_precision, recall});
  std::vector<ShownMetric> metrics;
  for (const Metric metric : wanted) {
    if (metric != chosen.info.metric) metrics.push_back({info_of(metric)});
  }
  return metrics;
}

/// The columns that end a main table. Saved models were not fitted here, so have no such time.
struct ScoreColumns {
  std::vector<ShownMetric> metrics;
  bool has_fit_time;

  [[nodiscard]] TextRow header(TextRow cells) const {
    for (const ShownMetric& metric : metrics) cells.push_back(metric.heading());
    cells.emplace_back("calibration %");
    if (has_fit_time) cells.emplace_back("fit s");
    cells.emplace_back("predict s");
    return cells;
  }
  [[nodiscard]] TextRow row(TextRow cells, const Json& result) const {
    for (const ShownMetric& metric : metrics) cells.push_back(metric.cell(metric.of(result)));
    cells.push_back(percent(number(result, "calibration_error")));
    if (has_fit_time) cells.push_back(fixed(number(result, "fit_seconds"), 2));
    cells.push_back(fixed(number(result, "predict_seconds"), 2));
    return cells;
  }
};

std::string with_deviation(const ShownMetric& metric, const Json& result) {
  std::vector<double> folds;
  for (const Json& fold : result.value("fold_scores", result.value("fold_errors", Json::array())))
    folds.push_back(number(fold));
  const double deviation = standard_deviation(defined_values(folds));
  return metric.cell(metric.of(result)) +
         (std::isnan(deviation) ? "" : " ± " + metric.cell(deviation));
}

/// True if the second of a tested pair is the better.
bool is_swapped(const ShownMetric& metric, const Json& tested) {
  return metric.info.as_loss(number(tested, "difference")) > 0;
}

TextRow better_and_worse(const ShownMetric& metric, const Json& tested) {
  const bool swapped = is_swapped(metric, tested);
  return {text(tested, swapped ? "second" : "first"), text(tested, swapped ? "first" : "second")};
}

TextRow better_and_worse_header(const ShownMetric& metric) {
  TextRow header = {fmt::format("lower {}", metric.info.name),
                    fmt::format("higher {}", metric.info.name)};
  if (metric.info.higher_is_better) std::ranges::reverse(header);
  return header;
}

TextRow operator+(TextRow first, const TextRow& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Table Comparison::results_table(std::size_t d) const {
  const ScoreColumns columns{metrics_beside(metric, data(d).contains("rare")),
                             json.at("command") != "evaluate"};
  Table table{data_title(d), columns.header({"system", metric.heading(), "p"})};
  if (metric.is_of_positive_class() || data(d).contains("rare")) {
    table.title += fmt::format("; {} {}",
                               metric.is_of_positive_class() && !data(d).contains("rare")
                                   ? metric.info.name
                                   : "precision and recall",
                               positive_words(data(d)));
  }
  const std::size_t yardstick = control.value_or(best_on(d));
  for (std::size_t s = 0; s < systems.size(); ++s) {
    const std::string p =
        s != yardstick ? p_value(number(*pair(data(d).at("significance"), yardstick, s), "p_holm"))
        : control      ? "control"
                       : "best";
    table.rows.push_back(
        columns.row({systems[s], with_deviation(metric, result(d, s)), p}, result(d, s)));
  }
  TextRow& majority = table.rows.emplace_back(metric.info.metric == Metric::error ? 1 : 3);
  majority[0] = "majority class";
  if (metric.info.metric == Metric::cost)
    majority[1] = metric.cell(number(result(d, 0), "majority_cost"));
  majority.push_back(percent(number(result(d, 0), "majority_error")));
  return table;
}

Table Comparison::further_table(std::size_t d) const {
  const TextRow shown = results_table(d).header;
  Table table{"Further scores on " + data_sets[d], {"system"}};
  for (const std::string& name : systems) table.rows.push_back({name});
  for (const MetricInfo& info : all_metrics()) {
    const ShownMetric other{info};
    if (std::ranges::count(shown, other.heading()) > 0) continue;
    table.header.push_back(other.heading());
    for (std::size_t s = 0; s < systems.size(); ++s)
      table.rows[s].push_back(other.cell(other.of(result(d, s))));
  }
  return table;
}

Table Comparison::decisions_table(std::size_t d) const {
  Table table{
      "Decisions on " + data_sets[d],
      {"system", "threshold", "unanswered %", "error of the rest %", "coverage %", "set size"}};
  for (std::size_t s = 0; s < systems.size(); ++s) {
    const auto figure = [&](const char* key) { return number(result(d, s).value(key, Json())); };
    if (!(figure("threshold") >= 0 || figure("rejected") > 0 || figure("coverage") >= 0)) continue;
    table.rows.push_back({systems[s], fixed(figure("threshold"), 3), percent(figure("rejected")),
                          percent(figure("answered_error")), percent(figure("coverage")),
                          fixed(figure("set_size"), 2)});
  }
  return table;
}

std::vector<std::size_t> Comparison::teams(std::size_t d) const {
  std::vector<std::size_t> firsts;
  for (std::size_t s = 0; s < systems.size(); ++s) {
    const auto same = [&](std::size_t other) {
      return std::ranges::all_of(
          std::array{"members", "member_accuracy", "pair_disagreement"}, [&](const char* key) {
            return result(d, s).at("team").at(key) == result(d, other).at("team").at(key);
          });
    };
    if (std::ranges::none_of(firsts, same)) firsts.push_back(s);
  }
  return firsts;
}

Table Comparison::team_table(std::size_t d) const {
  Table table{"Teams on " + data_sets[d],
              {"team of", "members", "mean member error %", "best member %", "oracle %",
               "disagreement %", "double fault %", "disputed rows %"}};
  for (const std::size_t s : teams(d)) {
    const Json& team = result(d, s).at("team");
    std::vector<double> accuracies = team.at("member_accuracy");
    // A member that was skipped or dropped has no right vote, and would drag the mean down.
    if (std::ranges::max(accuracies) > 0) std::erase(accuracies, 0.0);
    const double mean =
        std::accumulate(accuracies.begin(), accuracies.end(), 0.0) / accuracies.size();
    table.rows.push_back(
        {systems[s], std::to_string(team.at("members").size()), percent(1 - mean),
         percent(number(result(d, s), "best_member_error")),
         percent(number(result(d, s), "oracle_error")), percent(number(team, "disagreement")),
         percent(number(team, "double_fault")), percent(number(team, "region_of_disagreement"))});
  }
  return table;
}

Table Comparison::scores_table(bool for_paper) const {
  const std::string unit = metric.info.is_percent ? " %" : "";
  Table table{for_paper ? fmt::format("{}{}{}; the {} is in bold", metric.capitalised(), unit,
                                      json.at("command") == "stream"
                                          ? ""
                                          : " ± its standard deviation over the folds",
                                      metric.best_word())
                        : fmt::format("{}{} on each data set (* the {})", metric.capitalised(),
                                      unit, metric.best_word()),
              TextRow{"data"} + systems};
  table.label = fmt::format("tab:moot-{}", metric.info.key);
  const auto add_row = [&](const std::string& name, const auto& cell_of, const auto& loss_of,
                           bool stars) {
    TextRow& row = table.rows.emplace_back(1, name);
    double least = HUGE_VAL;
    for (std::size_t s = 0; s < systems.size(); ++s) least = std::min(least, loss_of(s));
    for (std::size_t s = 0; s < systems.size(); ++s) {
      const bool is_best = sign_of(loss_of(s) - least) == 0;
      if (is_best && for_paper) table.bold.emplace(table.rows.size() - 1, row.size());
      row.push_back(fmt::format("{}{}", is_best && stars ? "*" : "", cell_of(s)));
    }
  };
  for (std::size_t d = 0; d < data_sets.size(); ++d) {
    add_row(
        data_sets[d],
        [&](std::size_t s) {
          return for_paper ? with_deviation(metric, result(d, s))
                           : metric.cell(metric.of(result(d, s)));
        },
        [&](std::size_t s) { return metric.loss(result(d, s)); }, !for_paper);
  }
  if (data_sets.size() == 1) return table;
  add_row(
      "average", [&](std::size_t s) { return metric.cell(metric.of(average(s))); },
      [&](std::size_t s) { return metric.loss(average(s)); }, false);
  const auto rank = [&](std::size_t s) { return number(average(s), "rank"); };
  if (for_paper)
    add_row(
        "average rank", [&](std::size_t s) { return fixed(rank(s), 2); }, rank, false);
  return table;
}

Table Comparison::averages_table() const {
  const bool has_rare_class =
      std::ranges::any_of(json.at("data"), [](const Json& set) { return set.contains("rare"); });
  const ScoreColumns columns{metrics_beside(metric, has_rare_class), true};
  Table table{fmt::format("Averages over {} data sets, with total times", data_sets.size()),
              columns.header({"system", "rank", metric.heading()})};
  for (const std::size_t s : order()) {
    table.rows.push_back(columns.row(
        {systems[s], fixed(number(average(s), "rank"), 2), metric.cell(metric.of(average(s)))},
        average(s)));
  }
  return table;
}

Table Comparison::pairs_table(const Json& significance) const {
  const std::string test = significance.at("test");
  const std::string gap =
      metric.info.is_percent ? fmt::format("points of {}", metric.info.name) : "difference";
  Table table{
      test == "mcnemar"       ? "McNemar's test"
      : test == "jackknife"   ? "Paired t-test by the jackknife over the test rows"
      : test == "corrected_t" ? "Corrected t-test; wins, ties and losses by fold"
                              : fmt::format("Wilcoxon test by data set (Friedman p: {})",
                                            p_value(number(significance.at("friedman"), "p"))),
      better_and_worse_header(metric) + TextRow{gap, "wins", "ties", "losses", "p", "p (Holm)"}, 2};
  for (const Json& tested : significance.at("pairs")) {
    const bool swapped = is_swapped(metric, tested);
    TextRow& row = table.rows.emplace_back(
        better_and_worse(metric, tested) +
        TextRow{metric.cell(std::abs(number(tested, "difference"))),
                fixed(number(tested, swapped ? "losses" : "wins"), 0),
                fixed(number(tested, "ties"), 0),
                fixed(number(tested, swapped ? "wins" : "losses"), 0), p_value(number(tested, "p")),
                p_value(number(tested, "p_holm"))});
    if (!tested.contains("5x2cv_f")) continue;
    for (const char* key : {"p", "p_holm"}) row.push_back(p_value(number(tested["5x2cv_f"], key)));
    if (table.rows.size() == 1)
      table.header = table.header + TextRow{"5x2cv F-test p", "its p (Holm)"};
  }
  return table;
}

Table Comparison::further_tests_table() const {
  const Json& significance = json.at("significance");
  if (!significance.contains("rope")) return {};
  Table table{
      fmt::format("By average rank (Nemenyi's critical difference: {:.2f}), and the Bayesian "
                  "signed-rank test (equivalent within {})",
                  number(significance, "critical_difference"), number(significance, "rope")),
      better_and_worse_header(metric) + TextRow{control ? "p by ranks (Holm)" : "p (Nemenyi)",
                                                "P(better)", "P(equivalent)", "P(worse)"},
      2};
  for (const Json& tested : significance.at("pairs")) {
    const bool swapped = is_swapped(metric, tested);
    const auto chance = [&](const char* key) {
      return fixed(number(tested.at("bayesian"), key), 3);
    };
    table.rows.push_back(better_and_worse(metric, tested) +
                         TextRow{p_value(control ? number(tested.at("ranks"), "p_holm")
                                                 : number(tested, "p_nemenyi")),
                                 chance(swapped ? "second" : "first"), chance("equivalent"),
                                 chance(swapped ? "first" : "second")});
  }
  return table;
}

Summary comparison_summary(const Json& json, ReportFormat format) {
  const Comparison study(json);
  const bool is_paper = format == ReportFormat::latex;
  // A table of data sets by systems fits a page only if the systems are few.
  constexpr std::size_t most_columns = 8;
  Summary summary{study.verdict()};
  summary.main = study.data_sets.size() == 1            ? study.results_table(0)
                 : study.systems.size() <= most_columns ? study.scores_table(true)
                                                        : study.averages_table();
  std::vector<Table>& tables = summary.tables;
  if (is_paper) tables.push_back(study.scores_table(true));
  for (std::size_t d = 0; d < study.data_sets.size(); ++d) {
    tables.push_back(study.results_table(d));
    if (format != ReportFormat::text) tables.push_back(study.further_table(d));
    tables.push_back(study.decisions_table(d));
    const Json& significance = study.data(d).at("significance");
    if (!significance.at("pairs").empty() && significance["pairs"][0].contains("5x2cv_f"))
      tables.push_back(study.pairs_table(significance));
    tables.push_back(study.team_table(d));
    std::ranges::move(where_tables(study, d), std::back_inserter(tables));
  }
  if (study.data_sets.size() > 1) {
    if (!is_paper) tables.push_back(study.scores_table(false));
    tables.push_back(study.averages_table());
  }
  if (study.spans_data_sets()) {
    tables.push_back(study.pairs_table(json.at("significance")));
    if (!study.test_across_sets().empty()) tables.push_back(study.further_tests_table());
  }
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return summary;
}

}  // namespace moot::reports
