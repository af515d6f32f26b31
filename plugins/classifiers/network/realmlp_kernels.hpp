// The loops that only RealMLP has, in single precision and dispatched at run time. As in
// kernels.hpp, no result depends on the width of the vectors or on the batch.
#pragma once

#include <cstddef>
#include <span>

namespace moot::network {

inline constexpr std::size_t waves = 16;
inline constexpr std::size_t wave_outputs = 3;
/// A column has, for each wave, its frequency, its phase and its weight in each output.
inline constexpr std::size_t wave_parameters = waves * (2 + wave_outputs);
/// The columns that get waves come in multiples of this.
inline constexpr std::size_t wave_lanes = 8;

/// The scaled exponential unit has this slope above 0, and falls to minus this depth.
inline constexpr float unit_gain = 1.0507F;
inline constexpr float unit_depth = 1.7581F;

struct WaveInputs {
  std::size_t columns;
  std::size_t rows;
  /// Between two rows, of the scores and of whatever goes with them.
  std::size_t stride;
  const float* scores;
  /// wave_parameters x columns. Frequencies and phases count whole turns.
  const float* weights;
};

/// Writes wave_outputs x columns mixtures for each row.
void mix_waves(const WaveInputs& inputs, float* outputs);
void add_wave_gradients(const WaveInputs& inputs, const float* output_slopes, float* gradients);

struct Dropout {
  /// Uniform between 0 and 1, one for each value; or null to drop none.
  const float* draws = nullptr;
  float share = 0;
};

/// Applies the scaled exponential unit and dropout in place, and writes the slope of both.
void activate(std::span<float> values, Dropout dropout, float* steepness);
/// Multiplies each row of `values` by the `factors`, which are one padded row long.
void multiply_rows(std::span<const float> factors, std::span<float> values);
/// Adds the products of two matrices' cells to the sum of their column.
void add_column_products(std::span<const float> left, const float* right, std::span<float> sums);

}  // namespace moot::network
