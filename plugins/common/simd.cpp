#include "common/simd.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include "common/simd_targets.hpp"
#include "moot/sdk/matrix.hpp"

#define HWY_DISABLED_TARGETS ~MOOT_TARGETS_TO_512_BITS
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/simd.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h:
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moot::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, 4>;
using Vector = hn::Vec<Doubles>;
constexpr std::size_t lanes = hn::MaxLanes(Doubles());

template <std::size_t Rows>
HWY_INLINE void multiply_tile(Strided a, const double* b, double* c, std::size_t inner,
                              std::size_t width) {
  const Doubles tag;
  for (std::size_t j = 0; j < width; j += 2 * lanes) {
    Vector left[Rows];
    Vector right[Rows];
    for (std::size_t r = 0; r < Rows; ++r) {
      left[r] = LoadU(tag, c + r * width + j);
      right[r] = LoadU(tag, c + r * width + j + lanes);
    }
    for (std::size_t k = 0; k < inner; ++k) {
      const Vector b_left = LoadU(tag, b + k * width + j);
      const Vector b_right = LoadU(tag, b + k * width + j + lanes);
      for (std::size_t r = 0; r < Rows; ++r) {
        const Vector value = Set(tag, a.data[r * a.row_step + k * a.column_step]);
        left[r] = MulAdd(value, b_left, left[r]);
        right[r] = MulAdd(value, b_right, right[r]);
      }
    }
    for (std::size_t r = 0; r < Rows; ++r) {
      StoreU(left[r], tag, c + r * width + j);
      StoreU(right[r], tag, c + r * width + j + lanes);
    }
  }
}

void multiply_kernel(Strided a, const double* b, double* c, std::size_t rows, std::size_t inner,
                     std::size_t width) {
  constexpr std::size_t tile = 5;
  for (; rows >= tile; rows -= tile, a.data += tile * a.row_step, c += tile * width) {
    multiply_tile<tile>(a, b, c, inner, width);
  }
  for (; rows > 0; --rows, a.data += a.row_step, c += width)
    multiply_tile<1>(a, b, c, inner, width);
}

/// Adds the squares of `Rows` whitened coordinates, from `first` on, of two vectors of points.
template <std::size_t Rows>
HWY_INLINE void whiten_tile(const double* centred, const double* factor, std::size_t dimensions,
                            std::size_t first, Vector& left_sum, Vector& right_sum) {
  const Doubles tag;
  Vector left[Rows];
  Vector right[Rows];
  for (std::size_t r = 0; r < Rows; ++r) left[r] = right[r] = Zero(tag);
  const auto add_column = [&](std::size_t j, std::size_t from) HWY_ATTR {
    const Vector x_left = LoadU(tag, centred + 2 * j * lanes);
    const Vector x_right = LoadU(tag, centred + (2 * j + 1) * lanes);
    HWY_UNROLL(8)
    for (std::size_t r = 0; r < Rows; ++r) {
      if (r < from) continue;
      const Vector value = Set(tag, factor[(first + r) * dimensions + j]);
      left[r] = MulAdd(value, x_left, left[r]);
      right[r] = MulAdd(value, x_right, right[r]);
    }
  };
  for (std::size_t j = 0; j < first; ++j) add_column(j, 0);
  HWY_UNROLL(8)
  for (std::size_t j = 0; j < Rows; ++j) add_column(first + j, j);
  for (std::size_t r = 0; r < Rows; ++r) {
    left_sum = MulAdd(left[r], left[r], left_sum);
    right_sum = MulAdd(right[r], right[r], right_sum);
  }
}

/// The first `Odd` coordinates are one tile, and the others go six to a tile.
template <std::size_t Odd>
void whiten_all(const double* points, std::size_t dimensions, std::size_t width, const double* mean,
                const double* factor, double* out) {
  const Doubles tag;
  const Scratch<double> memory(2 * lanes * (dimensions + 1));
  // A vector that straddles two cache lines takes twice as long to load.
  double* centred = memory.data() + -std::bit_cast<std::uintptr_t>(memory.data()) / 8 % lanes;
  for (std::size_t i = 0; i < width; i += 2 * lanes) {
    for (std::size_t j = 0; j < dimensions; ++j) {
      const Vector centre = Set(tag, mean[j]);
      StoreU(LoadU(tag, points + j * width + i) - centre, tag, &centred[2 * j * lanes]);
      StoreU(LoadU(tag, points + j * width + i + lanes) - centre, tag,
             &centred[(2 * j + 1) * lanes]);
    }
    Vector left = Zero(tag);
    Vector right = Zero(tag);
    if constexpr (Odd > 0) whiten_tile<Odd>(centred, factor, dimensions, 0, left, right);
    for (std::size_t first = Odd; first < dimensions; first += 6) {
      whiten_tile<6>(centred, factor, dimensions, first, left, right);
    }
    StoreU(left, tag, out + i);
    StoreU(right, tag, out + i + lanes);
  }
}

void whiten_kernel(const double* points, std::size_t dimensions, std::size_t width,
                   const double* mean, const double* factor, double* out) {
  constexpr std::array by_odd = {whiten_all<0>, whiten_all<1>, whiten_all<2>,
                                 whiten_all<3>, whiten_all<4>, whiten_all<5>};
  by_odd[dimensions % 6](points, dimensions, width, mean, factor, out);
}

void distances_kernel(const double* points, std::size_t dimensions, std::size_t width,
                      const double* query, double* out) {
  const Doubles tag;
  for (std::size_t i = 0; i < width; i += 2 * lanes) {
    Vector sums[2] = {Zero(tag), Zero(tag)};
    for (std::size_t j = 0; j < dimensions; ++j) {
      for (std::size_t v = 0; v < 2; ++v) {
        const Vector gap = LoadU(tag, points + j * width + i + v * lanes) - Set(tag, query[j]);
        sums[v] = MulAdd(gap, gap, sums[v]);
      }
    }
    for (std::size_t v = 0; v < 2; ++v) StoreU(sums[v], tag, out + i + v * lanes);
  }
}

template <bool IsExp, class Tag>
HWY_INLINE void map_vector(Tag tag, double* values) {
  if constexpr (IsExp) {
    // Below this the result is denormal, which is slow and of no use.
    const auto x = LoadU(tag, values);
    const auto lowest = Set(tag, -700.0);
    StoreU(IfThenZeroElse(x < lowest, hn::Exp(tag, Max(x, lowest))), tag, values);
  } else {
    StoreU(hn::Log(tag, LoadU(tag, values)), tag, values);
  }
}

/// No value's result depends on another's, so a vector of any width gives the same bits.
template <bool IsExp>
HWY_INLINE void map_all(double* values, std::size_t count) {
  const hn::CappedTag<double, 8> wide;
  for (; count >= Lanes(wide); count -= Lanes(wide), values += Lanes(wide))
    map_vector<IsExp>(wide, values);
  for (; count >= lanes; count -= lanes, values += lanes) map_vector<IsExp>(Doubles(), values);
  if (count == 0) return;
  double tail[lanes];
  for (std::size_t i = 0; i < lanes; ++i) tail[i] = i < count ? values[i] : 1;
  map_vector<IsExp>(Doubles(), tail);
  for (std::size_t i = 0; i < count; ++i) values[i] = tail[i];
}

void exp_kernel(double* values, std::size_t count) { map_all<true>(values, count); }
void log_kernel(double* values, std::size_t count) { map_all<false>(values, count); }

using Floats = hn::CappedTag<float, 16>;
constexpr std::size_t float_lanes = hn::MaxLanes(Floats());

/// Hashes eight counters in every sixteen, from `first` on: rounds of xor-shift and multiply, keyed
/// twice.
HWY_INLINE hn::Vec<Floats> hashed_uniforms(std::uint64_t key, std::size_t first) {
  const hn::RebindToUnsigned<Floats> bits;
  static constexpr std::uint32_t offsets[] = {0,  1,  2,  3,  4,  5,  6,  7,
                                              16, 17, 18, 19, 20, 21, 22, 23};
  auto x = LoadU(bits, offsets) + Set(bits, static_cast<std::uint32_t>(first + key));
  x = Xor(x, hn::ShiftRight<16>(x)) * Set(bits, 0x85ebca6bU);
  x = Xor(Xor(x, hn::ShiftRight<13>(x)), Set(bits, static_cast<std::uint32_t>(key >> 32)));
  x = x * Set(bits, 0xc2b2ae35U);
  x = Xor(x, hn::ShiftRight<16>(x)) * Set(bits, 0x9e3779b1U);
  const auto whole = BitCast(hn::RebindToSigned<Floats>(), hn::ShiftRight<9>(x));
  return (ConvertTo(Floats(), whole) + Set(Floats(), 0.5F)) * Set(Floats(), 0x1p-23F);
}

/// Box and Muller (1958), from two uniform numbers. Single precision allows short series: the angle
/// is twice one within a quarter turn of 0, and the logarithm is that of a mantissa near 1.
HWY_INLINE void make_normal(hn::Vec<Floats>& a, hn::Vec<Floats>& b) {
  const Floats tag;
  const hn::RebindToSigned<Floats> ints;
  const auto constant = [&](float value) HWY_ATTR { return Set(tag, value); };
  const auto exponent = hn::ShiftRight<23>(BitCast(ints, a) - Set(ints, 0x3f3504f3));
  const auto mantissa = BitCast(tag, BitCast(ints, a) - hn::ShiftLeft<23>(exponent));
  const auto s = (mantissa - constant(1)) / (mantissa + constant(1));
  auto series = MulAdd(s * s, constant(1.F / 7), constant(1.F / 5));
  for (const float term : {1.F / 3, 1.F}) series = MulAdd(series, s * s, constant(term));
  const auto radius =
      Sqrt(Abs(MulAdd(ConvertTo(tag, exponent), constant(2 * std::numbers::ln2_v<float>),
                      constant(4) * s * series)));

  const auto x = (b - constant(0.5F)) * constant(std::numbers::pi_v<float>);
  auto sine = constant(1.F / 362880);
  for (const float term : {-1.F / 5040, 1.F / 120, -1.F / 6, 1.F})
    sine = MulAdd(sine, x * x, constant(term));
  auto cosine = constant(-1.F / 3628800);
  for (const float term : {1.F / 40320, -1.F / 720, 1.F / 24, -0.5F, 1.F})
    cosine = MulAdd(cosine, x * x, constant(term));
  sine = sine * x;
  a = radius * (cosine - sine) * (cosine + sine);
  b = radius * (sine + sine) * cosine;
}

template <bool Normal>
HWY_INLINE void random_kernel(std::uint64_t key, double* out, std::size_t count) {
  const Floats tag;
  constexpr std::size_t batch = 256;
  // Number i pairs with number i + 8 at every vector width, so all targets draw alike.
  const auto place_of = [](std::size_t pair) { return pair / 8 * 16 + pair % 8; };
  float drawn[2][batch / 2];
  for (std::size_t first = 0; first < count; first += batch) {
    const std::size_t wanted = std::min(batch, count - first);
    for (std::size_t pair = 0; place_of(pair) < wanted; pair += float_lanes) {
      auto a = hashed_uniforms(key, first + place_of(pair));
      auto b = hashed_uniforms(key, first + place_of(pair) + 8);
      if constexpr (Normal) make_normal(a, b);
      StoreU(a, tag, drawn[0] + pair);
      StoreU(b, tag, drawn[1] + pair);
    }
    const auto eight_at = [&](std::size_t i) { return &drawn[i / 8 % 2][i / 16 * 8]; };
    std::size_t i = 0;
    for (; i + 8 <= wanted; i += 8) std::copy_n(eight_at(i), 8, out + first + i);
    if (i < wanted) std::copy_n(eight_at(i), wanted - i, out + first + i);
  }
}

void normals_kernel(std::uint64_t key, double* out, std::size_t count) {
  random_kernel<true>(key, out, count);
}
void uniforms_kernel(std::uint64_t key, double* out, std::size_t count) {
  random_kernel<false>(key, out, count);
}

}  // namespace moot::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moot::simd {

HWY_EXPORT(multiply_kernel);
HWY_EXPORT(whiten_kernel);
HWY_EXPORT(distances_kernel);
HWY_EXPORT(exp_kernel);
HWY_EXPORT(log_kernel);
HWY_EXPORT(normals_kernel);
HWY_EXPORT(uniforms_kernel);

void multiply_add(Strided a, const double* b, double* c, std::size_t rows, std::size_t inner,
                  std::size_t width) {
  HWY_DYNAMIC_DISPATCH(multiply_kernel)(a, b, c, rows, inner, width);
}
void whitened_squares(const double* points, std::size_t dimensions, std::size_t width,
                      const double* mean, const double* factor, double* out) {
  HWY_DYNAMIC_DISPATCH(whiten_kernel)(points, dimensions, width, mean, factor, out);
}
void squared_distances(const double* points, std::size_t dimensions, std::size_t width,
                       const double* query, double* out) {
  HWY_DYNAMIC_DISPATCH(distances_kernel)(points, dimensions, width, query, out);
}
void exp(std::span<double> values) {
  HWY_DYNAMIC_DISPATCH(exp_kernel)(values.data(), values.size());
}
void log(std::span<double> values) {
  HWY_DYNAMIC_DISPATCH(log_kernel)(values.data(), values.size());
}
void normals(std::uint64_t key, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(normals_kernel)(key, out.data(), out.size());
}
void uniforms(std::uint64_t key, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(uniforms_kernel)(key, out.data(), out.size());
}

}  // namespace moot::simd
#endif
