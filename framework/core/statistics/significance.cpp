#include "core/statistics/significance.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numeric>

namespace moot {
namespace {

/// Staying in double halves the time to compile these functions.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using StudentT = boost::math::students_t_distribution<double, InDoubles>;

double centred_products(std::span<const double> x, std::span<const double> y) {
  const double x_mean = mean_value(x);
  const double y_mean = mean_value(y);
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += (x[i] - x_mean) * (y[i] - y_mean);
  return sum;
}

double corrected_standard_error(std::span<const double> values, double test_ratio) {
  const double n = values.size();
  return std::sqrt((1 / n + test_ratio) * centred_products(values, values) / (n - 1));
}

std::vector<std::size_t> ascending_order(std::span<const double> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
  return order;
}

/// The chance that ranks given random signs have a positive sum of at most `limit`.
double signed_rank_cdf(const std::vector<double>& ranks, double limit) {
  // Indexed by twice the sum, which is whole even with ties.
  std::vector<double> chance(static_cast<std::size_t>(2 * limit) + 1);
  chance[0] = 1;
  for (const double rank : ranks) {
    const auto step = static_cast<std::size_t>(2 * rank);
    for (std::size_t sum = chance.size(); sum-- > 0;) {
      chance[sum] = (chance[sum] + (sum >= step ? chance[sum - step] : 0)) / 2;
    }
  }
  return std::accumulate(chance.begin(), chance.end(), 0.0);
}

}  // namespace

std::vector<double> defined_values(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

double mean_value(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double standard_deviation(std::span<const double> values) {
  return values.size() < 2 ? std::nan("")
                           : std::sqrt(centred_products(values, values) / (values.size() - 1));
}

double two_sided_t(double t, double degrees) {
  return std::isinf(t) ? 0 : 2 * cdf(StudentT(degrees), -std::abs(t));
}

int sign_of(double difference) {
  return std::abs(difference) <= 1e-12 ? 0 : difference > 0 ? 1 : -1;
}

double interval_reach(std::size_t values) {
  return quantile(StudentT(values - 1), 1 - significance_level / 2);
}

TestOutcome corrected_t_test(std::span<const double> differences, double test_ratio) {
  const double mean = mean_value(differences);
  if (differences.size() < 2 || sign_of(mean) == 0) return {};
  const double t = mean / corrected_standard_error(differences, test_ratio);
  // Differences that are all equal have no spread to judge by, which leaves only their signs.
  if (std::abs(t) > 1e9) return {t, std::pow(0.5, differences.size() - 1.0)};
  return {t, two_sided_t(t, differences.size() - 1)};
}

double corrected_reach(std::span<const double> scores, double test_ratio) {
  if (scores.size() < 2) return std::nan("");
  return interval_reach(scores.size()) * corrected_standard_error(scores, test_ratio);
}

TestOutcome five_by_two_test(std::span<const double> differences) {
  double squares = 0;
  double variances = 0;
  for (std::size_t first = 0; first < differences.size(); first += 2) {
    const std::span<const double> repeat = differences.subspan(first, 2);
    squares += repeat[0] * repeat[0] + repeat[1] * repeat[1];
    variances += centred_products(repeat, repeat);
  }
  if (std::isnan(squares) || sign_of(std::sqrt(squares)) == 0) return {};
  const double f = squares / (2 * variances);
  // The upper tail of the F distribution with 10 and 5 degrees of freedom.
  return {f, boost::math::ibeta(2.5, 5.0, 1 / (1 + 2 * f), InDoubles())};
}

TestOutcome mcnemar_test(std::size_t only_first, std::size_t only_second) {
  const auto [fewer, more] = std::minmax<double>({1.0 * only_first, 1.0 * only_second});
  if (fewer == more) return {fewer, 1};
  // The binomial distribution function at `fewer`.
  return {fewer, std::min(1.0, 2 * boost::math::ibeta(more, fewer + 1, 0.5, InDoubles()))};
}

std::array<double, 2> wilson_interval(double rate, double rows) {
  const double z = std::sqrt(2.0) * boost::math::erfc_inv(significance_level, InDoubles());
  const double centre = rate * rows + z * z / 2;
  const double reach = z * std::sqrt(rows * rate * (1 - rate) + z * z / 4);
  return {std::max(0.0, (centre - reach) / (rows + z * z)),
          std::min(1.0, (centre + reach) / (rows + z * z))};
}

std::vector<double> ranks_of(std::span<const double> values) {
  const std::vector<std::size_t> order = ascending_order(values);
  std::vector<double> ranks(values.size());
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    end = first + 1;
    while (end < order.size() && sign_of(values[order[end]] - values[order[first]]) == 0) ++end;
    for (std::size_t i = first; i < end; ++i) ranks[order[i]] = (first + end + 1) / 2.0;
  }
  return ranks;
}

TestOutcome friedman_test(const std::vector<std::vector<double>>& errors) {
  const std::size_t systems = errors[0].size();
  std::vector<double> rank_sums(systems);
  double spread = 0;
  for (const std::vector<double>& row : errors) {
    const std::vector<double> ranks = ranks_of(row);
    for (std::size_t s = 0; s < systems; ++s) rank_sums[s] += ranks[s];
    spread += centred_products(ranks, ranks);
  }
  if (spread == 0) return {};
  const double statistic = (systems - 1) * centred_products(rank_sums, rank_sums) / spread;
  return {statistic, boost::math::gamma_q((systems - 1) / 2.0, statistic / 2, InDoubles())};
}

TestOutcome wilcoxon_test(std::span<const double> differences) {
  std::vector<double> kept;
  std::vector<double> sizes;
  for (const double difference : differences) {
    if (sign_of(difference) == 0) continue;
    kept.push_back(difference);
    sizes.push_back(std::abs(difference));
  }
  if (kept.empty()) return {};
  const std::vector<double> ranks = ranks_of(sizes);
  double positive = 0;
  double squares = 0;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    positive += kept[i] > 0 ? ranks[i] : 0;
    squares += ranks[i] * ranks[i];
  }
  const double total = kept.size() * (kept.size() + 1) / 2.0;
  const double smaller = std::min(positive, total - positive);
  // Ties and zeros both lower the sum of the squared ranks.
  const double n = differences.size();
  const bool distinct = squares == n * (n + 1) * (2 * n + 1) / 6;
  if (n <= (distinct ? 50 : 13))
    return {smaller, std::min(1.0, 2 * signed_rank_cdf(ranks, smaller))};
  return {smaller, std::erfc((total / 2 - smaller) / std::sqrt(squares / 2))};
}

std::vector<double> holm_adjusted(std::span<const double> p) {
  std::vector<double> adjusted(p.size());
  double highest = 0;
  double remaining = p.size();
  for (const std::size_t i : ascending_order(p)) {
    adjusted[i] = highest = std::min(1.0, std::max(highest, p[i] * remaining--));
  }
  return adjusted;
}

TestOutcome correlation_test(std::span<const double> x, std::span<const double> y) {
  const double scale = std::sqrt(centred_products(x, x) * centred_products(y, y));
  if (x.size() < 3 || sign_of(scale) == 0) return {std::nan(""), std::nan("")};
  const double r = std::clamp(centred_products(x, y) / scale, -1.0, 1.0);
  const double degrees = x.size() - 2;
  return {r, two_sided_t(r * std::sqrt(degrees / (1 - r * r)), degrees)};
}

}  // namespace moot
