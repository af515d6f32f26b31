// The rows and the columns that a member draws for itself.
#pragma once

#include "config/spec.hpp"
#include "data/sampling.hpp"

namespace moot {

/// What each use of the team's seed is for. The numbers are part of the results.
enum class Draw : std::uint8_t {
  instance,
  columns,
  rows,
  resample,
  split,
  measure,
  aggregator,
  transforms
};

/// How many times a member trains on each row, drawing from `available`.
std::vector<double> draw_rows(const RowRule& rule, RowNumbers available,
                              std::span<const std::int32_t> labels, Random random);

/// The columns that a member sees, in order, for any rule but a list of names.
std::vector<std::uint32_t> draw_columns(const FeatureRule& rule, std::vector<std::uint32_t> columns,
                                        Random random);

}  // namespace moot
