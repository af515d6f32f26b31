#include "moot/sdk/matrix.hpp"

#include <doctest/doctest.h>

#include <algorithm>

TEST_CASE("nested scratch memory is separate, and reused afterwards") {
  const double* first = nullptr;
  {
    const moot::Scratch<double> outer(100, 1.0);
    for (const std::size_t size : {10, 100'000}) {
      const moot::Scratch<double> inner(size, 2.0);
      const moot::Scratch<double> innermost(size, 3.0);
      CHECK(std::ranges::count(inner, 2.0) == size);
    }
    CHECK(std::ranges::count(outer, 1.0) == 100);
    first = outer.data();
  }
  CHECK(moot::Scratch<double>(50).data() == first);
}

TEST_CASE("a tie goes to the lowest index") {
  const double values[] = {1, 3, 3, 2, 2, 2};
  const moot::Matrix<const double> matrix(values, 2, 3);
  CHECK(moot::argmax(matrix.row(0)) == 1);
  CHECK(moot::argmax(matrix.slice(1, 1).row(0)) == 0);
}
