#include "study/reports/assessment.hpp"

#include <fmt/format.h>

#include <set>

#include "core/statistics/significance.hpp"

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
                        : fmt::format("{} ({:.0f})",
                                      fixed(number(at_level(result, "auc", level)), 3),
                                      number(at_level(result, "unclear_rows", level))));
    }
  }
  return table;
}

/// False if there is no interval, or it holds that value.
bool excludes(const Json& interval, double value) {
  return !interval.is_null() && (number(interval.at(0)) > value || number(interval.at(1)) < value);
}

/// "0.61 to 0.70", with the ends times `scale`.
std::string interval_text(const Json& interval, double scale, int decimals) {
  if (interval.is_null()) return "";
  return fixed(scale * number(interval.at(0)), decimals) + " to " +
         fixed(scale * number(interval.at(1)), decimals);
}

/// Those of the `others` that the tests do not put behind the system `best`.
std::vector<std::string> rivals_of(const Study& study, std::size_t best,
                                   std::span<const std::size_t> others) {
  std::vector<std::string> rivals;
  for (const std::size_t other : others) {
    const std::set<std::string> both = {study.systems[best], study.systems[other]};
    for (const Json& pair : study.json.at("significance").at("pairs")) {
      if (both == std::set{text(pair, "first"), text(pair, "second")} &&
          !(number(pair, "p_holm") < significance_level))
        rivals.push_back(study.systems[other]);
    }
  }
  return rivals;
}

bool is_useful(const Json& average) {
  constexpr double useful_auc = 0.55;
  return number(average, "focus_auc") >= useful_auc &&
         excludes(average.at("focus_auc_interval"), 0.5);
}

const char* quality_in_words(const Json& average, bool is_clear_winner) {
  const double auc = number(average, "focus_auc");
  if (!is_useful(average)) return "hardly better than chance, if at all,";
  if (is_clear_winner) return "best";
  return auc < 0.7 ? "weakly" : auc < 0.85 ? "fairly well" : "well";
}

std::string gain_in_words(const Json& average) {
  const double improvement = number(average, "improvement");
  if (std::abs(improvement) < 0.0005) return "has the same error as the plain mean of its team";
  return fmt::format(
      "has {} points {} error than the plain mean of its team{}", percent(std::abs(improvement), 1),
      improvement > 0 ? "less" : "more",
      excludes(average.at("improvement_interval"), 0) ? "" : ", which may be chance");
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
  const std::vector<std::string> rivals = rivals_of(study, best, std::span(order).subspan(1));
  const std::string finding = fmt::format(
      "{} tells right votes from wrong ones {} on the unclear rows ({}AUC {}), {} {}.",
      study.systems[best], quality_in_words(average, order.size() > 1 && rivals.empty()),
      sets > 1 ? "mean " : "", fixed(auc(best), 2),
      (improvement > 0) == is_useful(average) ? "and" : "but", gain_in_words(average));
  Verdict verdict{finding};
  if (!rivals.empty()) {
    verdict = {fmt::format("No measure is clearly best: the lead of {} over {} may be chance.",
                           study.systems[best], names_in_words(rivals)),
               finding + ' '};
  }
  if (order.size() > 1) {
    verdict.detail +=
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
  verdict.detail += study.found_groups_in_words();
  return verdict;
}

Table assessment_table(const Study& study, std::size_t d) {
  Table table{study.data_title(d),
              {"system", "AUC, all rows", "s", "rows in U(s)", "AUC on U(s)", "95% interval",
               "error %", "mean's error %", "improvement", "95% interval"}};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    const Json& result = study.result(d, s);
    table.rows.push_back(
        {study.systems[s], fixed(number(at_level(result, "auc", result.at("members"))), 3),
         dump_json(result.at("focus")),
         fixed(number(at_level(result, "unclear_rows", result.at("focus"))), 0),
         fixed(number(result, "focus_auc"), 3),
         interval_text(result.at("focus_auc_interval"), 1, 3), percent(number(result, "error")),
         percent(number(result, "mean_error")), percent(number(result, "improvement")),
         interval_text(result.at("improvement_interval"), 100, 2)});
  }
  return table;
}

Table assessment_averages(const Study& study) {
  Table table{"Averages, and the correlation of improvement with AUC",
              {"system", "data sets", "AUC on U(s)", "95% interval", "improvement", "r", "p"}};
  for (std::size_t s = 0; s < study.systems.size(); ++s) {
    const Json& average = study.average(s);
    table.rows.push_back({study.systems[s], dump_json(average.at("data_sets")),
                          fixed(number(average, "focus_auc"), 3),
                          interval_text(average.at("focus_auc_interval"), 1, 3),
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
  if (study.data_sets.size() > 1) summary.main = summary.tables.back();
  return summary;
}

}  // namespace moot::reports
