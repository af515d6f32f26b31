// Which system is best, whether that is more than chance, and what it costs.
#include <fmt/format.h>

#include <numeric>

#include "core/statistics/significance.hpp"
#include "study/reports/comparison.hpp"

namespace moot::reports {
namespace {

std::string standing(const Comparison& study, std::size_t best) {
  std::vector<std::string> beaten;
  std::vector<std::string> level;
  for (const std::size_t s : study.order()) {
    const bool is_tested = !study.control || best == study.control || s == study.control;
    if (s != best && is_tested)
      (study.differ(best, s) ? beaten : level).push_back(study.systems[s]);
  }
  if (study.control && best != study.control) {
    return fmt::format("{}significantly ahead of the control, {}",
                       beaten.empty() ? "but is not " : "", study.systems[*study.control]);
  }
  if (beaten.empty()) return "but is not significantly ahead of any other";
  if (level.empty()) {
    return "significantly ahead of " +
           (beaten.size() > 3 ? "all the others" : names_in_words(beaten));
  }
  return fmt::format("significantly ahead of {}, but not of {}", names_in_words(beaten),
                     names_in_words(level, "or"));
}

/// Against the fastest of the others, which answers whether the best is worth its time.
std::string cost(const Comparison& study, std::size_t best) {
  const ShownMetric& metric = study.metric;
  const std::size_t fastest = std::ranges::min(
      study.order(), {}, [&](std::size_t s) { return seconds_of(study.average(s)); });
  if (fastest == best) return "It is also the fastest.";
  const double ratio = seconds_of(study.average(best)) / seconds_of(study.average(fastest));
  const double change = metric.of(study.average(best)) - metric.of(study.average(fastest));
  std::string words = fmt::format("It takes {:.1f} times as long as {}, the fastest, for ", ratio,
                                  study.systems[fastest]);
  if (std::abs(change) < 0.0005) return words + fmt::format("the same {}.", metric.info.name);
  words += fmt::format("{} {} {}",
                       metric.info.is_percent ? percent(std::abs(change), 1) + " points"
                                              : fixed(std::abs(change), 3),
                       change < 0 ? "less" : "more", metric.info.name);
  if (study.control && best != study.control && fastest != study.control) return words + '.';
  if (study.data_sets.size() == 1) {
    return words + (study.differ(best, fastest) ? "." : ", which may be chance.");
  }
  std::size_t clear_wins = 0;
  for (std::size_t d = 0; d < study.data_sets.size(); ++d) {
    const bool ahead = metric.loss(study.result(d, best)) < metric.loss(study.result(d, fastest));
    clear_wins += ahead && study.differ_on(d, best, fastest) ? 1 : 0;
  }
  return words + fmt::format(", and beats it significantly on {} of the {} data sets.", clear_wins,
                             study.data_sets.size());
}

/// Mistakes that cost differently make the error a poor yardstick, so then the cost is.
struct Yardstick {
  explicit Yardstick(const Comparison& study) : is_cost(study.metric.info.metric == Metric::cost) {}

  [[nodiscard]] double own(const Json& result) const {
    return number(result, is_cost ? "cost" : "error");
  }
  [[nodiscard]] double majority(const Json& result) const {
    return number(result, is_cost ? "majority_cost" : "majority_error");
  }

  bool is_cost;
};

std::string baseline(const Comparison& study, std::size_t best) {
  const Yardstick by(study);
  const std::size_t sets = study.data_sets.size();
  double majority = 0;
  for (std::size_t d = 0; d < sets; ++d) majority += by.majority(study.result(d, 0)) / sets;
  return fmt::format(
      "Always answering the commonest class {}{}.",
      by.is_cost ? "costs " + fixed(majority, 3)
                 : fmt::format("gets {}% wrong", percent(majority, 1)),
      sign_of(majority - by.own(study.average(best))) <= 0 ? ", which is no worse" : "");
}

/// How many rows of the rare class a system finds. Repeats test each row anew, so they are
/// averaged.
std::string rare_rows_found(const Comparison& study, std::size_t d, std::size_t s) {
  const Json& result = study.result(d, s);
  const std::string rare = text(study.data(d), "rare");
  const std::vector<std::string> classes = result.at("classes");
  const std::size_t k = std::ranges::find(classes, rare) - classes.begin();
  const double repeats = study.data(d).at("repeats");
  const double found = number(result.at("confusion").at(k).at(k));
  double answered = 0;
  for (const Json& row : result.at("confusion")) answered += number(row.at(k));
  return fmt::format("{} finds {:.0f} of the {:.0f} rows of the rare class '{}'{}, with {}",
                     study.systems[s], found / repeats,
                     number(result.at("sought"), "rows") / repeats, rare,
                     study.data(d).contains("weighted") ? " (by weight)" : "",
                     counted(std::lround((answered - found) / repeats), "false alarm"));
}

std::string against_commonest(const Json& result, Yardstick by) {
  const double own = by.own(result);
  const double majority = by.majority(result);
  const double at_worst = number(result.at(by.is_cost ? "score_interval" : "error_interval").at(1));
  return fmt::format(
      "{} always answering the commonest class ({})",
      sign_of(majority - own) <= 0 ? "does not beat"
      : at_worst < majority        ? "beats"
                                   : "does not clearly beat",
      by.is_cost ? fmt::format("a cost of {:.3f} against {:.3f}", own, majority)
                 : fmt::format("{}% wrong against {}%", percent(own, 1), percent(majority, 1)));
}

/// Says how the systems rank by the metric alone.
std::string ranking(const Comparison& study, std::size_t best) {
  const ShownMetric& metric = study.metric;
  const std::size_t sets = study.data_sets.size();
  const std::string& name = study.systems[best];
  const std::string score = metric.words(metric.of(study.average(best)));
  if (study.systems.size() == 1) {
    const std::string scope = sets > 1 ? fmt::format(", on average over {} data sets", sets) : "";
    return metric.info.metric == Metric::error
               ? fmt::format("{} gets {} of the rows wrong{}.", name, score, scope)
               : fmt::format("The {} of {} is {}{}.", metric.info.name, name, score, scope);
  }
  const bool tied = sign_of(number(study.average(study.order()[1]), "rank") -
                            number(study.average(best), "rank")) == 0;
  if (sets == 1) {
    return fmt::format("{} {} the {} {}, {}, {}.", name, tied ? "shares" : "has",
                       metric.best_word(), metric.info.name, score, standing(study, best));
  }
  return fmt::format("{} ranks {}first over {} data sets, with a mean {} of {}{}.", name,
                     tied ? "joint " : "", sets, metric.info.name, score,
                     study.test_across_sets().empty() ? "" : ", " + standing(study, best));
}

std::string rare_class_advice(const Comparison& study) {
  std::size_t hidden = 0;
  for (std::size_t d = 0; d < study.data_sets.size(); ++d)
    hidden += study.hides_rare_class(d) ? 1 : 0;
  if (hidden == 0 || study.metric.info.metric != Metric::error) return "";
  return fmt::format(
      " The error says little about a rare class{}; rank by the metric average_precision.",
      study.data_sets.size() > 1
          ? fmt::format(", which {} of the data sets {}", hidden, hidden > 1 ? "have" : "has")
          : "");
}

}  // namespace

std::string Comparison::ranking_in_words() const { return ranking(*this, order()[0]); }

Verdict Comparison::verdict() const {
  Verdict verdict = verdict_on_scores();
  // A sweep names each of its systems by its settings, as in "knn k=15".
  const auto is_swept = [](const std::string& name) { return name.find('=') != name.npos; };
  if (is_swept(systems[order()[0]]) && std::ranges::count_if(systems, is_swept) > 1) {
    verdict.sentence +=
        " The test rows chose that setting, so its score is flattered; "
        "the key \"tune\" gives a fair one.";
  }
  verdict.detail += found_groups_in_words();
  return verdict;
}

Verdict Comparison::verdict_on_scores() const {
  const std::size_t best = order()[0];
  const std::string time = systems.size() > 1 ? cost(*this, best) + ' ' : "";
  if (data_sets.size() == 1 && data(0).contains("rare")) {
    const std::string found = fmt::format("{}, and {}.", rare_rows_found(*this, 0, best),
                                          against_commonest(result(0, best), Yardstick(*this)));
    if (!hides_rare_class(0)) return {ranking(*this, best), time + found};
    std::string detail = ranking(*this, best) + ' ' + time;
    detail.pop_back();
    return {found, detail + rare_class_advice(*this)};
  }
  const bool lacks_sets = spans_data_sets() && test_across_sets().empty();
  return {ranking(*this, best),
          time + baseline(*this, best) + rare_class_advice(*this) +
              (lacks_sets ? " The data sets are too few for a test across them." : "")};
}

}  // namespace moot::reports
