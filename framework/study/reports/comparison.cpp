#include "study/reports/comparison.hpp"

#include <numeric>

#include "core/statistics/significance.hpp"

namespace moot::reports {

Comparison::Comparison(const Json& results)
    : Study(results), metric{metric_named(results.value("metric", "error"))} {
  const auto named = std::ranges::find(systems, json.value("control", ""));
  if (json.contains("control") && named != systems.end()) control = named - systems.begin();
}

std::vector<std::size_t> Comparison::order() const {
  std::vector<std::size_t> indices(systems.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::stable_sort(indices, {}, [&](std::size_t s) {
    return std::array{number(average(s), "rank"), std::round(1e12 * metric.loss(average(s))),
                      number(average(s), "log_loss")};
  });
  return indices;
}

std::size_t Comparison::best_on(std::size_t d) const {
  return std::ranges::min(
      order(), {}, [&](std::size_t s) { return std::round(1e12 * metric.loss(result(d, s))); });
}

const Json* Comparison::pair(const Json& significance, std::size_t a, std::size_t b) const {
  const auto [first, second] = std::minmax(a, b);
  if (control && first != control && second != control) return nullptr;
  const std::size_t among_all = first * (2 * systems.size() - first - 1) / 2 + second - first - 1;
  return &significance.at("pairs").at(!control            ? among_all
                                      : second == control ? first
                                                          : second - 1);
}

bool Comparison::differ_on(std::size_t d, std::size_t a, std::size_t b) const {
  const Json* tested = pair(data(d).at("significance"), a, b);
  return tested != nullptr && number(*tested, "p_holm") < significance_level;
}

std::string Comparison::test_across_sets() const {
  const Json named = json.at("significance").value("verdict_by", Json("wilcoxon"));
  return named.is_string() ? named.get<std::string>() : "";
}

bool Comparison::differ(std::size_t a, std::size_t b) const {
  if (!spans_data_sets()) return differ_on(0, a, b);
  const Json& significance = json.at("significance");
  const std::string test = test_across_sets();
  if (test.empty() ||
      (systems.size() > 2 && number(significance.at("friedman"), "p") >= significance_level)) {
    return false;
  }
  const Json* tested = pair(significance, a, b);
  if (tested == nullptr || test == "nemenyi") {
    return std::abs(number(average(a), "rank") - number(average(b), "rank")) >
           number(significance, "critical_difference");
  }
  return number(test == "ranks" ? tested->at("ranks") : *tested, "p_holm") < significance_level;
}

}  // namespace moot::reports
