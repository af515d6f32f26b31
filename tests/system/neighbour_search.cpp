#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "moot/sdk/random.hpp"
#include "system/neighbours/index.hpp"

namespace {
using namespace moot;
using Draw = std::function<double(Random&)>;

std::vector<double> drawn(std::size_t count, const Draw& draw, std::uint64_t seed) {
  Random random(seed);
  std::vector<double> values(count);
  for (double& value : values) value = draw(random);
  return values;
}

/// Sorts all points by (distance, number).
std::vector<std::uint32_t> plain_search(std::uint32_t metric, std::span<const double> points,
                                        std::span<const double> query, std::size_t k,
                                        std::size_t excluded = SIZE_MAX) {
  std::vector<std::pair<double, std::uint32_t>> all;
  for (std::uint32_t i = 0; i < points.size() / query.size(); ++i) {
    double sum = 0;
    for (std::size_t j = 0; j < query.size(); ++j) {
      const double gap = query[j] - points[i * query.size() + j];
      sum += metric == MOOT_MANHATTAN ? std::abs(gap) : gap * gap;
    }
    if (i != excluded) all.emplace_back(sum, i);
  }
  std::partial_sort(all.begin(), all.begin() + k, all.end());
  std::vector<std::uint32_t> nearest(k);
  for (std::size_t i = 0; i < k; ++i) nearest[i] = all[i].second;
  return nearest;
}

void check_search(std::uint32_t metric, std::size_t count, std::size_t columns, std::size_t k,
                  const Draw& draw) {
  INFO("metric ", metric, ", ", count, " x ", columns, ", k = ", k);
  constexpr std::size_t queries = 21;
  const std::vector<double> points = drawn(count * columns, draw, count);
  const PointIndex index({count, columns, 0}, metric, points.data());
  const auto check_every_target = [&](const double* rows, const std::uint32_t* excluded) {
    std::vector<std::vector<std::uint32_t>> expected(queries);
    for (std::size_t q = 0; q < queries; ++q) {
      expected[q] = plain_search(metric, points, {rows + q * columns, columns}, k,
                                 excluded != nullptr ? excluded[q] : SIZE_MAX);
    }
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      INFO(std::string(hwy::TargetName(target)));
      std::vector<std::uint32_t> slots(queries * k);
      std::vector<double> distances(slots.size());
      hwy::SetSupportedTargetsForTest(target);
      index.search(rows, queries, k, excluded, slots.data(), distances.data());
      hwy::SetSupportedTargetsForTest(0);
      for (std::size_t q = 0; q < queries; ++q)
        REQUIRE(std::vector(&slots[q * k], &slots[q * k] + k) == expected[q]);
    }
  };

  std::vector<double> fresh = drawn(queries * columns, draw, 0);
  // The last few lie ever farther outside the points.
  for (std::size_t i = 10 * columns; i < fresh.size(); ++i)
    fresh[i] *= 1 << (2 * (i / columns) - 19);
  check_every_target(fresh.data(), nullptr);
  if (k == count) return;
  std::vector<std::uint32_t> own(queries);
  std::iota(own.begin(), own.end(), 0);
  check_every_target(points.data(), own.data());
}

const std::vector<std::pair<std::string, Draw>> kinds_of_data = {
    {"Gaussian", [](Random& r) { return r.normal(); }},
    {"ties and duplicates", [](Random& r) { return 1.0 * r.below(3); }},
    {"ties that rounding decides", [](Random& r) { return 0.1 * r.below(5); }},
    {"offset by 1e9", [](Random& r) { return 1e9 + r.normal(); }},
    {"two far clusters", [](Random& r) { return 1e9 * r.below(2) + r.normal(); }},
    {"closer than float32 can tell", [](Random& r) { return r.below(2) + 1e-9 * r.normal(); }},
    {"rare huge values", [](Random& r) { return r.below(300) == 0 ? 1e100 : r.normal(); }},
    {"heavy tails", [](Random& r) { return r.normal() / (0.01 + r.uniform()); }},
    {"a dense core", [](Random& r) { return r.normal() * (r.below(4) == 0 ? 1 : 3e-4); }},
    {"ties that a grid blurs", [](Random& r) { return r.below(2) + 1e-4 * r.normal(); }},
    {"mostly one value", [](Random& r) { return r.below(15) == 0 ? r.normal() : 2.0; }},
    {"all equal", [](Random& /*r*/) { return 7.0; }},
    {"near 1e150", [](Random& r) { return 1e150 * r.normal(); }},
    {"near 1e-150", [](Random& r) { return 1e-150 * r.normal(); }},
    {"squares that vanish", [](Random& r) { return 1e-163 * r.normal(); }}};

}  // namespace

TEST_CASE("every SIMD target finds the neighbours of a plain double-precision search") {
  for (const auto& kind : kinds_of_data) {
    INFO(kind.first);
    for (const std::uint32_t metric : {MOOT_EUCLIDEAN, MOOT_MANHATTAN}) {
      check_search(metric, 17, 3, 17, kind.second);
      check_search(metric, 33, 1, 1, kind.second);
      check_search(metric, 700, 37, 7, kind.second);
      check_search(metric, 1001, 13, 50, kind.second);
      check_search(metric, 4500, 6, 20, kind.second);
      check_search(metric, 1200, 4, 300, kind.second);
    }
  }
}

TEST_CASE("the k-d tree finds them too") {
  for (const auto& kind : kinds_of_data) {
    INFO(kind.first);
    check_search(MOOT_EUCLIDEAN, 4000, 1, 20, kind.second);
    check_search(MOOT_EUCLIDEAN, 13000, 3, 5, kind.second);
  }
}

TEST_CASE("a window finds them among its latest points, the older first on a tie") {
  constexpr std::size_t window = 70;
  constexpr std::size_t columns = 3;
  std::uint32_t metric = MOOT_EUCLIDEAN;
  SUBCASE("Euclidean") {}
  SUBCASE("Manhattan") { metric = MOOT_MANHATTAN; }
  for (const auto& kind : kinds_of_data) {
    INFO(kind.first);
    const std::vector<double> points = drawn(300 * columns, kind.second, 1);
    PointIndex index({0, columns, window}, metric, nullptr);
    for (std::size_t added = 1; added < 300; ++added) {
      REQUIRE(index.add(&points[(added - 1) * columns]) == (added - 1) % window);
      const std::size_t first = added - std::min(added, window);
      const std::size_t k = std::min<std::size_t>(added, 5);
      std::vector<std::uint32_t> slots(k);
      std::vector<double> distances(k);
      index.search(&points[added * columns], 1, k, nullptr, slots.data(), distances.data());
      auto expected = plain_search(metric, {&points[first * columns], (added - first) * columns},
                                   {&points[added * columns], columns}, k);
      for (std::uint32_t& number : expected) number = (first + number) % window;
      REQUIRE(slots == expected);
    }
  }
}
