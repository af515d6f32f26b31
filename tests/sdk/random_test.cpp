#include "moot/sdk/random.hpp"

#include <doctest/doctest.h>

#include <array>
#include <map>
#include <set>

TEST_CASE("generators with different keys differ, whatever the order of the keys") {
  std::set<std::uint64_t> firsts;
  for (int seed = 0; seed < 20; ++seed) {
    firsts.insert(moot::Random(seed).next());
    for (int a = 0; a < 20; ++a) {
      firsts.insert(moot::Random(seed, a).next());
      for (int b = 0; b < 20; ++b) firsts.insert(moot::Random(seed, a, b).next());
    }
  }
  CHECK(firsts.size() == 20 + 400 + 8000);
}

TEST_CASE("normal draws have the normal's moments") {
  constexpr int draws = 100'000;
  moot::Random random(1);
  std::array<double, 5> moments{};
  for (int i = 0; i < draws; ++i) {
    const double x = random.normal();
    for (int power = 1; power <= 4; ++power) moments[power] += std::pow(x, power) / draws;
  }
  // Four standard errors each.
  CHECK(std::abs(moments[1]) < 4 * std::sqrt(1.0 / draws));
  CHECK(std::abs(moments[2] - 1) < 4 * std::sqrt(2.0 / draws));
  CHECK(std::abs(moments[3]) < 4 * std::sqrt(15.0 / draws));
  CHECK(std::abs(moments[4] - 3) < 4 * std::sqrt(96.0 / draws));
}

TEST_CASE("every order of a shuffle is as likely") {
  std::map<std::array<int, 4>, int> counts;
  for (int i = 0; i < 24'000; ++i) {
    std::array items{0, 1, 2, 3};
    moot::Random(0, i).shuffle(items);
    ++counts[items];
  }
  REQUIRE(counts.size() == 24);
  double chi_square = 0;
  for (const auto& [order, count] : counts) chi_square += std::pow(count - 1000, 2) / 1000;
  CHECK(chi_square < 49.7);  // the 99.9% point for 23 degrees of freedom
}
