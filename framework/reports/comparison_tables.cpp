#include <fmt/core.h>

#include <numeric>

#include "reports/comparison.hpp"

namespace moot::reports {
namespace {

std::vector<std::string> with_score_names(std::vector<std::string> header) {
  header.insert(header.end(), {"balanced acc. %", "macro F1", "log loss", "Brier", "calibration %",
                               "fit s", "predict s"});
  return header;
}

std::vector<std::string> with_scores(std::vector<std::string> row, const Json& result) {
  row.insert(row.end(),
             {percent(number(result, "balanced_accuracy")), fixed(number(result, "macro_f1"), 3),
              fixed(number(result, "log_loss"), 4), fixed(number(result, "brier"), 4),
              percent(number(result, "calibration_error")), fixed(number(result, "fit_seconds"), 2),
              fixed(number(result, "predict_seconds"), 2)});
  return row;
}

std::string error_with_deviation(const Json& result) {
  const double error = number(result, "error");
  const std::vector<double> folds = result.at("fold_errors");
  if (folds.size() < 2) return percent(error);
  double squares = 0;
  for (const double fold : folds) squares += (fold - error) * (fold - error);
  return percent(error) + " ± " + percent(std::sqrt(squares / (folds.size() - 1)));
}

}  // namespace

Table Comparison::results_table(std::size_t d) const {
  Table table{data_title(d), with_score_names({"system", "error %", "p"})};
  const std::size_t best = best_on(d);
  for (std::size_t s = 0; s < systems.size(); ++s) {
    const std::string p =
        s == best ? "best" : p_value(number(pair(data(d).at("significance"), best, s), "p_holm"));
    table.rows.push_back(
        with_scores({systems[s], error_with_deviation(result(d, s)), p}, result(d, s)));
  }
  table.rows.push_back({"majority class", percent(number(result(d, 0), "majority_error"))});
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
    const std::vector<double> accuracies = team.at("member_accuracy");
    const double mean =
        std::accumulate(accuracies.begin(), accuracies.end(), 0.0) / accuracies.size();
    table.rows.push_back(
        {systems[s], std::to_string(accuracies.size()), percent(1 - mean),
         percent(number(result(d, s), "best_member_error")),
         percent(number(result(d, s), "oracle_error")), percent(number(team, "disagreement")),
         percent(number(team, "double_fault")), percent(number(team, "region_of_disagreement"))});
  }
  return table;
}

Table Comparison::errors_table() const {
  Table table{"Error % on each data set (* the lowest)", {"data"}};
  table.header.insert(table.header.end(), systems.begin(), systems.end());
  for (std::size_t d = 0; d < data_sets.size(); ++d) {
    std::vector<std::string>& row = table.rows.emplace_back(1, data_sets[d]);
    const double lowest = number(result(d, best_on(d)), "error");
    for (std::size_t s = 0; s < systems.size(); ++s) {
      const double error = number(result(d, s), "error");
      row.push_back(fmt::format("{}{}", error < lowest + 1e-12 ? "*" : "", percent(error)));
    }
  }
  std::vector<std::string>& row = table.rows.emplace_back(1, "average");
  for (std::size_t s = 0; s < systems.size(); ++s)
    row.push_back(percent(number(average(s), "error")));
  return table;
}

Table Comparison::averages_table() const {
  Table table{fmt::format("Averages over {} data sets, with total times", data_sets.size()),
              with_score_names({"system", "rank", "error %"})};
  for (const std::size_t s : order()) {
    table.rows.push_back(with_scores(
        {systems[s], fixed(number(average(s), "rank"), 2), percent(number(average(s), "error"))},
        average(s)));
  }
  return table;
}

Table Comparison::pairs_table(const Json& significance) const {
  const std::string test = significance.at("test");
  Table table{
      test == "mcnemar"       ? "McNemar's test"
      : test == "corrected_t" ? "Corrected t-test; wins, ties and losses by fold"
                              : fmt::format("Wilcoxon test by data set (Friedman p: {})",
                                            p_value(number(significance.at("friedman"), "p"))),
      {"lower error", "higher error", "points of error", "wins", "ties", "losses", "p", "p (Holm)"},
      2};
  for (const Json& tested : significance.at("pairs")) {
    const bool swapped = number(tested, "difference") > 0;
    table.rows.push_back(
        {text(tested, swapped ? "second" : "first"), text(tested, swapped ? "first" : "second"),
         percent(std::abs(number(tested, "difference"))),
         fixed(number(tested, swapped ? "losses" : "wins"), 0), fixed(number(tested, "ties"), 0),
         fixed(number(tested, swapped ? "wins" : "losses"), 0), p_value(number(tested, "p")),
         p_value(number(tested, "p_holm"))});
  }
  return table;
}

Summary comparison_summary(const Json& json) {
  const Comparison study(json);
  Summary summary{study.verdict()};
  for (std::size_t d = 0; d < study.data_sets.size(); ++d) {
    summary.tables.push_back(study.results_table(d));
    summary.tables.push_back(study.team_table(d));
  }
  if (study.data_sets.size() > 1) {
    summary.tables.push_back(study.errors_table());
    summary.tables.push_back(study.averages_table());
  }
  if (study.spans_data_sets()) summary.tables.push_back(study.pairs_table(json.at("significance")));
  return summary;
}

}  // namespace moot::reports
