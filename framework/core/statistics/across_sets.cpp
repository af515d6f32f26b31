#include "core/statistics/across_sets.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/parallel.hpp"
#include "moot/sdk/random.hpp"

namespace moot {
namespace {

double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

/// The chance that `count` standard normal values span more than `range`. The integral is over the
/// largest of them; the trapezoid rule converges very fast for so smooth a bell.
double range_exceeds(double range, double count) {
  constexpr int steps_to_edge = 180;
  constexpr double step = 0.05;
  double within = 0;
  for (int i = -steps_to_edge; i <= steps_to_edge; ++i) {
    const double z = i * step;
    within += std::exp(-z * z / 2) * std::pow(normal_cdf(z) - normal_cdf(z - range), count - 1);
  }
  return std::clamp(1 - within * step * count / std::sqrt(2 * std::numbers::pi), 0.0, 1.0);
}

/// Sorted differences, the prior's zero among them. For each, it knows with how many of them it has
/// a mean below the region of equivalence, and with how many a mean that is not above it.
struct PairMeans {
  PairMeans(std::vector<double> values, double rope) {
    values.push_back(0);
    std::ranges::sort(values);
    prior = std::ranges::lower_bound(values, 0.0) - values.begin();
    for (const double value : values) {
      const auto side = [&](double other, double edge) {
        return sign_of(value + other - 2 * edge);
      };
      below.push_back(std::ranges::count_if(values, [&](double v) { return side(v, -rope) < 0; }));
      not_above.push_back(
          std::ranges::count_if(values, [&](double v) { return side(v, rope) <= 0; }));
    }
  }

  std::size_t prior;
  std::vector<std::size_t> below;
  std::vector<std::size_t> not_above;
};

}  // namespace

RankTests::RankTests(std::size_t systems, std::size_t data_sets)
    : systems_(systems), standard_error_(std::sqrt(systems_ * (systems_ + 1) / (6 * data_sets))) {}

TestOutcome RankTests::z_test(double difference) const {
  const double z = difference / standard_error_;
  return {z, 2 * normal_cdf(-std::abs(z))};
}

double RankTests::nemenyi_p(double difference) const {
  return range_exceeds(std::numbers::sqrt2 * std::abs(difference) / standard_error_, systems_);
}

double RankTests::critical_difference() const {
  double low = 0;
  double high = 10 * standard_error_;
  while (high - low > 1e-10 * standard_error_) {
    const double middle = (low + high) / 2;
    (nemenyi_p(middle) > significance_level ? low : high) = middle;
  }
  return high;
}

std::vector<std::array<double, 3>> bayesian_signed_rank(
    const std::vector<std::vector<double>>& differences, double rope) {
  constexpr std::size_t draws = 20'000;
  std::vector<std::array<double, 3>> shares(differences.size());
  if (differences.empty()) return shares;
  // Dirichlet weights, unnormalised: for each draw a gamma variate of shape 1/2, and of shape 1 for
  // each difference. Those are exchangeable, so one table serves every list in its sorted order.
  const std::size_t width = differences[0].size() + 1;
  std::vector<double> gammas(draws * width);
  Random random(0);
  for (std::size_t i = 0; i < gammas.size(); ++i)
    gammas[i] = i % width == 0 ? std::pow(random.normal(), 2) / 2 : -std::log(1 - random.uniform());

  parallel_for(differences.size(), [&](std::size_t list) {
    const PairMeans means(differences[list], rope);
    std::vector<double> before(width + 1);
    std::array<std::size_t, 3> wins{};
    for (std::size_t draw = 0; draw < draws; ++draw) {
      for (std::size_t i = 0; i < width; ++i) {
        const std::size_t own = i == means.prior ? 0 : i < means.prior ? i + 1 : i;
        before[i + 1] = before[i] + gammas[draw * width + own];
      }
      std::array<double, 3> mass{};
      for (std::size_t i = 0; i < width; ++i) {
        const double weight = before[i + 1] - before[i];
        mass[0] += weight * before[means.below[i]];
        mass[1] += weight * (before[means.not_above[i]] - before[means.below[i]]);
        mass[2] += weight * (before[width] - before[means.not_above[i]]);
      }
      ++wins[std::ranges::max_element(mass) - mass.begin()];
    }
    for (std::size_t side = 0; side < 3; ++side) shares[list][side] = 1.0 * wins[side] / draws;
  });
  return shares;
}

}  // namespace moot
