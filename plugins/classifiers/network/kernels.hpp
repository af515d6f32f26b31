// The network's loops in single precision, dispatched at run time. Each output is one chain of
// fused multiply-adds in a fixed order, so it does not depend on the width of the vectors or on the
// batch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace moot::network {

/// The width of a matrix that a kernel runs along.
constexpr std::size_t padded(std::size_t width) { return (width + 15) / 16 * 16; }

/// One of a row's inputs that is not zero.
struct Entry {
  std::uint32_t input;
  float value;
};

/// Element (r, c) is data[r * row_step + c * column_step].
struct Strided {
  const float* data;
  std::size_t row_step;
  std::size_t column_step;
};

/// c += a b, where a is rows x inner, and b and c are row-major with a padded `width`.
void multiply_add(Strided a, const float* b, float* c, std::size_t rows, std::size_t inner,
                  std::size_t width);

/// Writes each row of a matrix with a padded `width` as a column of one with `to_width`.
void transpose(const float* from, std::size_t rows, std::size_t width, float* to,
               std::size_t to_width);

/// out += the entries' rows of `weights`, each times its value.
void gather_rows(std::span<const Entry> entries, const float* weights, std::size_t width,
                 float* out);
/// The reverse: each entry's row of `sums` += its value times `slopes`.
void scatter_rows(std::span<const Entry> entries, const float* slopes, std::size_t width,
                  float* sums);

/// Sets values below zero to zero, and multiplies the others by `factors` unless that is null.
void rectify(std::span<float> values, const float* factors);
/// Slopes become 0 where the rectified value is, and are multiplied by `factor` elsewhere.
void mask_slopes(const float* values, float factor, std::span<float> slopes);

/// For each row of a first layer: writes the dot product of its weights and its gradients to
/// `scale_gradients`, and multiplies those gradients by the row's scale.
void split_gradients(const float* weights, std::span<const float> scales, std::size_t width,
                     float* gradients, float* scale_gradients);

struct AdamStep {
  /// With the correction for the moments' start at zero.
  float length;
  /// The share of each weight that decay leaves.
  float kept;
  /// The share of the running average that is kept.
  float average_memory;
};

inline constexpr float mean_memory = 0.9F;
inline constexpr float square_memory = 0.99F;

/// One step of AdamW, which also updates the running average and clears the gradients.
void adam_step(AdamStep step, std::span<float> weights, float* gradients, float* means,
               float* squares, float* average);

}  // namespace moot::network
