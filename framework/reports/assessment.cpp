#include "reports/assessment.hpp"

#include <fmt/format.h>

#include <set>

#include "statistics/significance.hpp"

namespace moot::reports {
namespace {

Table levels_table(const Study& study) {
  Table table{"AUC on the unclear rows U(s), and their number", {"s"}};
  table.header.insert(table.header.end(), study.systems.begin(), study.systems.end());
  std::set<std::size_t, std::greater<>> levels;
  for (const Json& result : study.json.at("results")) {
    for (const std::size_t level : levels_of(result, 20)) levels.insert(level);
  }
  for (const std::size_t level : levels) {
    std::vector<std::string>& row = table.rows.emplace_back(1, std::to_string(level));
    for (const Json& result : study.json.at("results")) {
      row.push_back(level > result.at("members")
                        ? ""
                        : fmt::format("{} ({})", fixed(number(at_level(result, "auc", level)), 3),
                                      number(at_level(result, "unclear_rows", level))));
    }
  }
  return table;
}

constexpr double useful_auc = 0.55;

/// `next` is the AUC of the runner-up, or NaN.
const char* quality_in_words(double auc, double next) {
  if (auc < useful_auc) return "hardly at all";
  if (!std::isnan(next)) return auc - next < 0.005 ? "joint best" : "best";
  return auc < 0.7 ? "weakly" : auc < 0.85 ? "fairly well" : "well";
}

std::string gain_in_words(double improvement) {
  if (std::abs(improvement) < 0.0005) return "has the same error as the plain mean of its team";
  return fmt::format("has {} points {} error than the plain mean of its team",
                     percent(std::abs(improvement), 1), improvement > 0 ? "less" : "more");
}

}  // namespace

std::vector<std::size_t> levels_of(const Json& result, std::size_t most) {
  std::vector<std::size_t> levels;
  double last = -1;
  for (std::size_t s = result.at("members"); s > 0; --s) {
    const double rows = number(at_level(result, "unclear_rows", s));
    if (rows > 0 && rows != last) levels.push_back(s);
    last = rows;
  }
  if (levels.size() <= most) return levels;
  std::vector<std::size_t> chosen(most);
  for (std::size_t i = 0; i < most; ++i) chosen[i] = levels[i * (levels.size() - 1) / (most - 1)];
  return chosen;
}

Verdict assessment_verdict(const Study& study) {
  std::vector<std::size_t> order;
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    if (!study.average(s).at("focus_auc").is_null()) order.push_back(s);
  }
  if (order.empty()) {
    return {"The confidences cannot be assessed on this data.",
            "That needs both right and wrong votes among the unclear rows."};
  }
  const auto auc = [&](std::size_t s) { return number(study.average(s), "focus_auc"); };
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t s) {
    return std::pair(auc(s), number(study.average(s), "improvement"));
  });
  const std::size_t best = order[0];
  const Json& average = study.average(best);
  const std::size_t sets = average.at("data_sets");
  const double improvement = number(average, "improvement");
  Verdict verdict{fmt::format(
      "{} tells right votes from wrong ones {} on the unclear rows ({}AUC {}), {} {}.",
      study.systems[best],
      quality_in_words(auc(best), order.size() > 1 ? auc(order[1]) : std::nan("")),
      sets > 1 ? "mean " : "", fixed(auc(best), 2),
      (improvement > 0) == (auc(best) >= useful_auc) ? "and" : "but", gain_in_words(improvement))};
  if (order.size() > 1) {
    verdict.detail =
        fmt::format("Next is {}, with {}. ", study.systems[order[1]], fixed(auc(order[1]), 2));
  }
  verdict.detail += "An AUC of 0.5 is chance and 1 is perfect.";
  if (!average.at("correlation").is_null()) {
    const double r = number(average, "correlation");
    const bool clear = number(average, "p") < significance_level;
    verdict.detail += fmt::format(" Over {} data sets, a higher AUC {} (r = {}).", sets,
                                  !clear  ? "is not significantly related to the gain"
                                  : r > 0 ? "goes with a greater gain"
                                          : "goes with a smaller gain",
                                  fixed(r, 2));
  }
  return verdict;
}

Table assessment_table(const Study& study, std::size_t d) {
  Table table{study.data_title(d),
              {"system", "AUC, all rows", "s", "rows in U(s)", "AUC on U(s)", "error %",
               "mean's error %", "improvement"}};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    const Json& result = study.result(d, s);
    table.rows.push_back(
        {study.systems[s], fixed(number(at_level(result, "auc", result.at("members"))), 3),
         dump_json(result.at("focus")),
         dump_json(at_level(result, "unclear_rows", result.at("focus"))),
         fixed(number(result, "focus_auc"), 3), percent(number(result, "error")),
         percent(number(result, "mean_error")), percent(number(result, "improvement"))});
  }
  return table;
}

Table assessment_averages(const Study& study) {
  Table table{"Averages, and the correlation of improvement with AUC",
              {"system", "data sets", "AUC on U(s)", "improvement", "r", "p"}};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    const Json& average = study.average(s);
    table.rows.push_back({study.systems[s], dump_json(average.at("data_sets")),
                          fixed(number(average, "focus_auc"), 3),
                          percent(number(average, "improvement")),
                          fixed(number(average, "correlation"), 2), p_value(number(average, "p"))});
  }
  return table;
}

Summary assessment_summary(const Json& json, ReportFormat /*format*/) {
  const Study study(json);
  Summary summary{assessment_verdict(study)};
  for (std::size_t d = 0; d < study.data_sets.size(); ++d) {
    summary.tables.push_back(assessment_table(study, d));
  }
  summary.tables.push_back(study.data_sets.size() > 1 ? assessment_averages(study)
                                                      : levels_table(study));
  return summary;
}

}  // namespace moot::reports
