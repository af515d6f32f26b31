// The rows and the columns that a member draws for itself.
#pragma once

#include "core/config/spec.hpp"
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
  transforms,
  thinning,
  sample,
  validation_sample,
  detector,
  stream_rows,
  refit,
  known_groups,
  cross_fitting,
  scoring,
  repeats,
  neighbourhood,
  resampler,
  tuning
};

/// How many times a member trains on each row, drawing from `available`.
std::vector<double> draw_rows(const RowRule& rule, RowNumbers available,
                              std::span<const std::int32_t> labels, Random random);

/// How many times a member learns one row of a stream: online bagging (Oza and Russell, 2001).
std::size_t draw_stream_row(const RowRule& rule, Random random);

struct RowSample {
  RowNumbers rows;
  /// By how much each of those rows' weights must be multiplied for the classes to keep their
  /// shares. Empty if by 1.
  std::vector<double> factors;
};

/// About `most` of the rows that have weight, in order. A class gets its share of them, but a rare
/// one gets more, so that there is something to learn it from. `weights` may be empty.
RowSample draw_sample(std::span<const std::int32_t> labels, std::span<const double> weights,
                      std::size_t most, Random random);

/// The columns that a member sees, in order, for any rule but a list of names.
std::vector<std::uint32_t> draw_columns(const FeatureRule& rule, std::vector<std::uint32_t> columns,
                                        Random random);

/// A fully grown tree gives each of its rows a leaf, whatever the row's weight. So for weights to
/// show in a bagged team, a row of less than the mean weight is kept only by that share, and then
/// counts as much more. Without `row_weights` nothing changes.
void thin_light_rows(std::vector<double>& counts, std::span<const double> row_weights,
                     Random random);

}  // namespace moot
