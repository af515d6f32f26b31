#include "classifiers/network/kernels.hpp"

#include <bit>

#include "common/simd_targets.hpp"

#define HWY_DISABLED_TARGETS ~MOOT_TARGETS_TO_512_BITS
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classifiers/network/kernels.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h:
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moot::network::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr std::size_t lanes = hn::MaxLanes(Floats());

/// Rows x Vectors of c stay in registers while the inner products run.
template <std::size_t Rows, std::size_t Vectors>
HWY_INLINE void multiply_tile(Strided a, const float* b, float* c, std::size_t inner,
                              std::size_t width) {
  const Floats tag;
  Vector sums[Rows * Vectors];
  HWY_UNROLL(32)
  for (std::size_t i = 0; i < Rows * Vectors; ++i)
    sums[i] = LoadU(tag, c + i / Vectors * width + i % Vectors * lanes);
  for (std::size_t k = 0; k < inner; ++k) {
    HWY_UNROLL(32)
    for (std::size_t i = 0; i < Rows * Vectors; ++i) {
      sums[i] = MulAdd(Set(tag, a.data[i / Vectors * a.row_step + k * a.column_step]),
                       LoadU(tag, b + k * width + i % Vectors * lanes), sums[i]);
    }
  }
  HWY_UNROLL(32)
  for (std::size_t i = 0; i < Rows * Vectors; ++i)
    StoreU(sums[i], tag, c + i / Vectors * width + i % Vectors * lanes);
}

/// The rows that are left over go in ever smaller tiles, since one alone would wait on its sums.
template <std::size_t Rows, std::size_t Vectors>
HWY_INLINE void multiply_columns(Strided a, const float* b, float* c, std::size_t rows,
                                 std::size_t inner, std::size_t width) {
  for (; rows >= Rows; rows -= Rows, a.data += Rows * a.row_step, c += Rows * width)
    multiply_tile<Rows, Vectors>(a, b, c, inner, width);
  if constexpr (Rows > 1)
    multiply_columns<std::bit_floor(Rows - 1), Vectors>(a, b, c, rows, inner, width);
}

void multiply_kernel(Strided a, const float* b, float* c, std::size_t rows, std::size_t inner,
                     std::size_t width) {
  // AVX-512 has twice the registers.
  constexpr std::size_t vectors = lanes == 16 ? 4 : 2;
  constexpr std::size_t tile_rows = lanes == 16 ? 4 : 6;
  constexpr std::size_t lone_row_vectors = lanes == 16 ? 4 : 8;
  std::size_t j = 0;
  for (; rows == 1 && j + lone_row_vectors * lanes <= width; j += lone_row_vectors * lanes)
    multiply_tile<1, lone_row_vectors>(a, b + j, c + j, inner, width);
  for (; j + vectors * lanes <= width; j += vectors * lanes)
    multiply_columns<tile_rows, vectors>(a, b + j, c + j, rows, inner, width);
  for (; j < width; j += lanes) multiply_columns<8, 1>(a, b + j, c + j, rows, inner, width);
}

void transpose_kernel(const float* from, std::size_t rows, std::size_t width, float* to,
                      std::size_t to_width) {
  std::size_t r = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::FixedTag<float, 4> tag;
  for (; r + 4 <= rows; r += 4) {
    for (std::size_t c = 0; c < width; c += 4) {
      const auto row = [&](std::size_t i)
                           HWY_ATTR { return LoadU(tag, from + (r + i) * width + c); };
      const auto put_pair = [&](std::size_t i, auto even, auto odd) HWY_ATTR {
        StoreU(InterleaveLower(tag, even, odd), tag, to + (c + i) * to_width + r);
        StoreU(InterleaveUpper(tag, even, odd), tag, to + (c + i + 1) * to_width + r);
      };
      put_pair(0, InterleaveLower(tag, row(0), row(2)), InterleaveLower(tag, row(1), row(3)));
      put_pair(2, InterleaveUpper(tag, row(0), row(2)), InterleaveUpper(tag, row(1), row(3)));
    }
  }
#endif
  for (; r < rows; ++r) {
    for (std::size_t c = 0; c < width; ++c) to[c * to_width + r] = from[r * width + c];
  }
}

template <std::size_t Vectors>
HWY_INLINE void gather_tile(const Entry* entries, std::size_t count, const float* weights,
                            std::size_t width, float* out) {
  const Floats tag;
  Vector sums[Vectors];
  HWY_UNROLL(8)
  for (std::size_t v = 0; v < Vectors; ++v) sums[v] = LoadU(tag, out + v * lanes);
  for (std::size_t i = 0; i < count; ++i) {
    const float* row = weights + entries[i].input * width;
    HWY_UNROLL(8)
    for (std::size_t v = 0; v < Vectors; ++v)
      sums[v] = MulAdd(Set(tag, entries[i].value), LoadU(tag, row + v * lanes), sums[v]);
  }
  HWY_UNROLL(8)
  for (std::size_t v = 0; v < Vectors; ++v) StoreU(sums[v], tag, out + v * lanes);
}

void gather_kernel(const Entry* entries, std::size_t count, const float* weights, std::size_t width,
                   float* out) {
  std::size_t j = 0;
  for (; j + 8 * lanes <= width; j += 8 * lanes)
    gather_tile<8>(entries, count, weights + j, width, out + j);
  for (; j < width; j += lanes) gather_tile<1>(entries, count, weights + j, width, out + j);
}

template <std::size_t Vectors>
HWY_INLINE void scatter_tile(const Entry* entries, std::size_t count, const float* slopes,
                             std::size_t width, float* sums) {
  const Floats tag;
  Vector own[Vectors];
  HWY_UNROLL(8)
  for (std::size_t v = 0; v < Vectors; ++v) own[v] = LoadU(tag, slopes + v * lanes);
  for (std::size_t i = 0; i < count; ++i) {
    float* row = sums + entries[i].input * width;
    const Vector value = Set(tag, entries[i].value);
    HWY_UNROLL(8)
    for (std::size_t v = 0; v < Vectors; ++v)
      StoreU(MulAdd(value, own[v], LoadU(tag, row + v * lanes)), tag, row + v * lanes);
  }
}

void scatter_kernel(const Entry* entries, std::size_t count, const float* slopes, std::size_t width,
                    float* sums) {
  std::size_t j = 0;
  for (; j + 8 * lanes <= width; j += 8 * lanes)
    scatter_tile<8>(entries, count, slopes + j, width, sums + j);
  for (; j < width; j += lanes) scatter_tile<1>(entries, count, slopes + j, width, sums + j);
}

void rectify_kernel(float* values, std::size_t count, const float* factors) {
  const Floats tag;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector value = Max(LoadU(tag, values + i), Zero(tag));
    StoreU(factors != nullptr ? Mul(value, LoadU(tag, factors + i)) : value, tag, values + i);
  }
}

void mask_kernel(const float* values, float factor, float* slopes, std::size_t count) {
  const Floats tag;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector slope = Mul(LoadU(tag, slopes + i), Set(tag, factor));
    StoreU(IfThenElseZero(Gt(LoadU(tag, values + i), Zero(tag)), slope), tag, slopes + i);
  }
}

/// A dot product is summed sixteen ways at every width of vector, and then in halves.
void split_kernel(const float* weights, const float* scales, std::size_t rows, std::size_t width,
                  float* gradients, float* scale_gradients) {
  const Floats tag;
  for (std::size_t r = 0; r < rows; ++r, weights += width, gradients += width) {
    float ways[16];
    for (std::size_t way = 0; way < 16; way += lanes) {
      Vector sum = Zero(tag);
      for (std::size_t j = way; j < width; j += 16) {
        const Vector gradient = LoadU(tag, gradients + j);
        sum = MulAdd(gradient, LoadU(tag, weights + j), sum);
        StoreU(Mul(gradient, Set(tag, scales[r])), tag, gradients + j);
      }
      StoreU(sum, tag, ways + way);
    }
    HWY_UNROLL(4)
    for (std::size_t half = 8; half > 0; half /= 2) {
      for (std::size_t i = 0; i < half; ++i) ways[i] += ways[i + half];
    }
    scale_gradients[r] = ways[0];
  }
}

void adam_kernel(AdamStep step, float* weights, std::size_t count, float* gradients, float* means,
                 float* squares, float* average) {
  const Floats tag;
  const auto blend = [&](float* kept, Vector fresh, float memory) HWY_ATTR {
    const Vector blended = MulAdd(Set(tag, memory), Sub(LoadU(tag, kept), fresh), fresh);
    StoreU(blended, tag, kept);
    return blended;
  };
  for (std::size_t i = 0; i < count; i += lanes) {
    // The floor keeps the moments of an unused weight from becoming denormal, and slow.
    const Vector gradient = Add(LoadU(tag, gradients + i), Set(tag, 1e-15F));
    StoreU(Zero(tag), tag, gradients + i);
    const Vector mean = blend(means + i, gradient, mean_memory);
    const Vector square = blend(squares + i, Mul(gradient, gradient), square_memory);
    const Vector change = Div(mean, Add(Sqrt(square), Set(tag, 1e-6F)));
    const Vector weight =
        NegMulAdd(Set(tag, step.length), change, Mul(LoadU(tag, weights + i), Set(tag, step.kept)));
    StoreU(weight, tag, weights + i);
    blend(average + i, weight, step.average_memory);
  }
}

}  // namespace moot::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moot::network {

HWY_EXPORT(multiply_kernel);
HWY_EXPORT(transpose_kernel);
HWY_EXPORT(gather_kernel);
HWY_EXPORT(scatter_kernel);
HWY_EXPORT(rectify_kernel);
HWY_EXPORT(mask_kernel);
HWY_EXPORT(split_kernel);
HWY_EXPORT(adam_kernel);

void multiply_add(Strided a, const float* b, float* c, std::size_t rows, std::size_t inner,
                  std::size_t width) {
  HWY_DYNAMIC_DISPATCH(multiply_kernel)(a, b, c, rows, inner, width);
}
void transpose(const float* from, std::size_t rows, std::size_t width, float* to,
               std::size_t to_width) {
  HWY_DYNAMIC_DISPATCH(transpose_kernel)(from, rows, width, to, to_width);
}
void gather_rows(std::span<const Entry> entries, const float* weights, std::size_t width,
                 float* out) {
  HWY_DYNAMIC_DISPATCH(gather_kernel)(entries.data(), entries.size(), weights, width, out);
}
void scatter_rows(std::span<const Entry> entries, const float* slopes, std::size_t width,
                  float* sums) {
  HWY_DYNAMIC_DISPATCH(scatter_kernel)(entries.data(), entries.size(), slopes, width, sums);
}
void rectify(std::span<float> values, const float* factors) {
  HWY_DYNAMIC_DISPATCH(rectify_kernel)(values.data(), values.size(), factors);
}
void mask_slopes(const float* values, float factor, std::span<float> slopes) {
  HWY_DYNAMIC_DISPATCH(mask_kernel)(values, factor, slopes.data(), slopes.size());
}
void split_gradients(const float* weights, std::span<const float> scales, std::size_t width,
                     float* gradients, float* scale_gradients) {
  HWY_DYNAMIC_DISPATCH(split_kernel)
  (weights, scales.data(), scales.size(), width, gradients, scale_gradients);
}
void adam_step(AdamStep step, std::span<float> weights, float* gradients, float* means,
               float* squares, float* average) {
  HWY_DYNAMIC_DISPATCH(adam_kernel)
  (step, weights.data(), weights.size(), gradients, means, squares, average);
}

}  // namespace moot::network
#endif
