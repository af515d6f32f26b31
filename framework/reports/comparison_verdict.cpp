// Which system is best, whether that is more than chance, and what it costs.
#include <fmt/core.h>

#include <numeric>

#include "reports/comparison.hpp"
#include "statistics/significance.hpp"

namespace moot::reports {
namespace {

std::string standing(const Comparison& study, std::size_t best) {
  std::vector<std::string> beaten;
  std::vector<std::string> level;
  for (const std::size_t s : study.order()) {
    if (s != best) (study.differ(best, s) ? beaten : level).push_back(study.systems[s]);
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
  const std::size_t fastest = std::ranges::min(
      study.order(), {}, [&](std::size_t s) { return seconds_of(study.average(s)); });
  if (fastest == best) return "It is also the fastest.";
  const double ratio = seconds_of(study.average(best)) / seconds_of(study.average(fastest));
  const double gain =
      number(study.average(fastest), "error") - number(study.average(best), "error");
  std::string words = fmt::format("It takes {:.1f} times as long as {}, the fastest, for ", ratio,
                                  study.systems[fastest]);
  if (std::abs(gain) < 0.0005) return words + "the same error.";
  words +=
      fmt::format("{} points {} error", percent(std::abs(gain), 1), gain > 0 ? "less" : "more");
  if (study.data_sets.size() == 1) {
    return words + (study.differ(best, fastest) ? "." : ", which may be chance.");
  }
  std::size_t clear_wins = 0;
  for (std::size_t d = 0; d < study.data_sets.size(); ++d) {
    const bool ahead =
        number(study.result(d, best), "error") < number(study.result(d, fastest), "error");
    clear_wins += ahead && study.differ_on(d, best, fastest) ? 1 : 0;
  }
  return words + fmt::format(", and beats it significantly on {} of the {} data sets.", clear_wins,
                             study.data_sets.size());
}

}  // namespace

std::vector<std::size_t> Comparison::order() const {
  std::vector<std::size_t> indices(systems.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::stable_sort(indices, {}, [&](std::size_t s) {
    return std::array{number(average(s), "rank"), std::round(1e12 * number(average(s), "error")),
                      number(average(s), "log_loss")};
  });
  return indices;
}

std::size_t Comparison::best_on(std::size_t d) const {
  return std::ranges::min(
      order(), {}, [&](std::size_t s) { return std::round(1e12 * number(result(d, s), "error")); });
}

const Json& Comparison::pair(const Json& significance, std::size_t a, std::size_t b) const {
  const auto [first, second] = std::minmax(a, b);
  return significance.at("pairs").at(first * (2 * systems.size() - first - 1) / 2 + second - first -
                                     1);
}

bool Comparison::differ_on(std::size_t d, std::size_t a, std::size_t b) const {
  return number(pair(data(d).at("significance"), a, b), "p_holm") < significance_level;
}

bool Comparison::differ(std::size_t a, std::size_t b) const {
  if (!spans_data_sets()) return differ_on(0, a, b);
  const Json& significance = json.at("significance");
  const bool any =
      systems.size() == 2 || number(significance.at("friedman"), "p") < significance_level;
  return any && number(pair(significance, a, b), "p_holm") < significance_level;
}

Verdict Comparison::verdict() const {
  const std::size_t best = order()[0];
  const std::size_t sets = data_sets.size();
  const std::string& name = systems[best];
  const std::string error = percent(number(average(best), "error"), 1) + '%';
  double majority = 0;
  for (std::size_t d = 0; d < sets; ++d) majority += number(result(d, 0), "majority_error") / sets;
  const std::string baseline = fmt::format(
      "Always answering the commonest class gets {}% wrong{}.", percent(majority, 1),
      sign_of(majority - number(average(best), "error")) <= 0 ? ", which is no worse" : "");
  if (systems.size() == 1) {
    return {fmt::format("{} gets {} of the rows wrong{}.", name, error,
                        sets > 1 ? fmt::format(", on average over {} data sets", sets) : ""),
            baseline};
  }

  const bool tied =
      sign_of(number(average(order()[1]), "rank") - number(average(best), "rank")) == 0;
  const std::string detail = cost(*this, best) + ' ' + baseline;
  if (sets == 1) {
    return {fmt::format("{} {} the lowest error, {}, {}.", name, tied ? "shares" : "has", error,
                        standing(*this, best)),
            detail};
  }
  const std::string lead =
      fmt::format("{} ranks {}first over {} data sets, with a mean error of {}", name,
                  tied ? "joint " : "", sets, error);
  // Even a win on every set has a p-value of 2 / 2^sets, which Holm multiplies by the pairs.
  const double pairs = json.at("significance").at("pairs").size();
  if (pairs * std::exp2(1.0 - sets) >= significance_level) {
    return {lead + '.', detail + " The data sets are too few for a test across them."};
  }
  return {fmt::format("{}, {}.", lead, standing(*this, best)), detail};
}

}  // namespace moot::reports
