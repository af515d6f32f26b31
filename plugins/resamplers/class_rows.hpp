// The training rows of each class.
#pragma once

#include <algorithm>

#include "moot/resampler.hpp"

namespace moot {

using RowSet = std::vector<std::uint32_t>;

/// For each class that has any rows, in the order of the classes.
inline std::vector<RowSet> rows_by_class(const Training& training) {
  std::vector<RowSet> classes(1 + std::ranges::max(training.labels()));
  for (std::uint32_t r = 0; r < training.rows(); ++r) classes[training.labels()[r]].push_back(r);
  std::erase(classes, RowSet());
  return classes;
}

}  // namespace moot
