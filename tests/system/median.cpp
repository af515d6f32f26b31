#include "base/median.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "moot/sdk/random.hpp"

TEST_CASE("the median is the middle of the sorted values, however they are laid out") {
  moot::Random random(1);
  for (const std::size_t count : {1, 2, 7, 1016, 1017, 1018, 127 * 40, 20001}) {
    for (const std::size_t kinds : {1, 2, 3, 1'000'000}) {
      // With a period, the evenly spaced sample sees nothing but outliers.
      for (const std::size_t period : {count + 1, std::size_t{40}}) {
        std::vector<double> values(count);
        for (std::size_t i = 0; i < count; ++i) {
          values[i] = i % period == 0 ? -1e9 : static_cast<double>(random.below(kinds));
        }
        const double found = moot::median(values);
        std::ranges::sort(values);
        REQUIRE(found == std::midpoint(values[(count - 1) / 2], values[count / 2]));
      }
    }
  }
}
