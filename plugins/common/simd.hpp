// Numeric kernels, dispatched at run time. Each output depends only on its own inputs, never on its
// position or on the length of the call, so results do not change with the block size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace moot::simd {

#ifdef __x86_64__
template <class Body>
[[gnu::target("avx2"), gnu::flatten]] void in_avx2(const Body& body) {
  body();
}
#endif

/// Runs `body` with its plain loops compiled for vectors of four doubles, where the processor has
/// them. No operations are fused or reordered, so the results are the same either way.
template <class Body>
void widened(const Body& body) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return in_avx2(body);
#endif
  body();
}

/// The width of a matrix that a kernel runs along.
constexpr std::size_t padded(std::size_t width) { return (width + 7) / 8 * 8; }

/// A matrix with any layout: element (r, c) is data[r * row_step + c * column_step].
struct Strided {
  const double* data;
  std::size_t row_step;
  std::size_t column_step;
};

/// c += a b, where a is rows x inner, and b and c are row-major with a padded `width`.
void multiply_add(Strided a, const double* b, double* c, std::size_t rows, std::size_t inner,
                  std::size_t width);

/// out[i] = |factor (x_i - mean)|^2. The points are the columns of `points`, which is dimensions x
/// padded `width`; `factor` is lower triangular, row-major.
void whitened_squares(const double* points, std::size_t dimensions, std::size_t width,
                      const double* mean, const double* factor, double* out);

/// out[i] = |x_i - query|^2, with points laid out as above.
void squared_distances(const double* points, std::size_t dimensions, std::size_t width,
                       const double* query, double* out);

/// In place. The values must be at most 700, and not NaN.
void exp(std::span<double> values);
/// In place. The values must be positive and finite.
void log(std::span<double> values);

/// Standard normal numbers of single precision, a function of the key alone.
void normals(std::uint64_t key, std::span<double> out);
/// Uniform numbers in (0, 1) of single precision, likewise.
void uniforms(std::uint64_t key, std::span<double> out);

}  // namespace moot::simd
