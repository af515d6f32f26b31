// Splitting and sampling rows. Everything here depends only on its arguments.
#pragma once

#include <span>
#include <vector>

#include "config/spec.hpp"
#include "data/row_buffer.hpp"
#include "moot/sdk/random.hpp"

namespace moot {

/// A fold for each row, with the classes spread evenly. With `groups`, which is empty or one number
/// per row, a group's rows share a fold.
std::vector<std::uint32_t> assign_folds(std::span<const std::int32_t> labels,
                                        std::span<const std::int32_t> groups, std::size_t folds,
                                        Random random);

/// 1 for about `fraction` of each class, or of the groups, and 0 for the rest. A class, or the last
/// group, is never held out whole.
std::vector<std::uint32_t> assign_holdout(std::span<const std::int32_t> labels,
                                          std::span<const std::int32_t> groups, double fraction,
                                          Random random);

/// The rows whose part is, or is not, `part`.
RowNumbers rows_in(std::span<const std::uint32_t> parts, std::uint32_t part);
RowNumbers rows_outside(std::span<const std::uint32_t> parts, std::uint32_t part);

/// How many times a member trains on each row, drawing from `available`.
std::vector<double> draw_rows(const RowRule& rule, RowNumbers available,
                              std::span<const std::int32_t> labels, Random random);

/// Whole counts in place of weights, drawn with replacement.
std::vector<double> resample(const std::vector<double>& weights, Random random);

/// The columns that a member sees, in order, for any rule but a list of names.
std::vector<std::uint32_t> draw_columns(const FeatureRule& rule, std::vector<std::uint32_t> columns,
                                        Random random);

template <class T>
std::vector<T> picked(const std::vector<T>& values, std::span<const std::uint32_t> rows) {
  std::vector<T> chosen;
  if (values.empty()) return chosen;
  chosen.reserve(rows.size());
  for (const std::uint32_t row : rows) chosen.push_back(values[row]);
  return chosen;
}

}  // namespace moot
