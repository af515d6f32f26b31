#include "classifiers/network/realmlp_kernels.hpp"

#include "common/simd_targets.hpp"

#define HWY_DISABLED_TARGETS ~MOOT_TARGETS_TO_512_BITS
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classifiers/network/realmlp_kernels.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h:
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moot::network::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Narrow = hn::CappedTag<float, wave_lanes>;
using Cells = hn::Vec<Narrow>;
constexpr std::size_t step = hn::MaxLanes(Narrow());

/// What is left of some turns after the nearest whole number of them.
HWY_INLINE Cells within_half_turn(Cells turns) { return Sub(turns, Round(turns)); }

/// A wave needs no more than the shape of a cosine. This one is 32 (1/4 - t^2)^2 - 1.
HWY_INLINE Cells wave_at(Cells turn) {
  const Narrow tag;
  const Cells hump = NegMulAdd(turn, turn, Set(tag, 0.25F));
  return MulAdd(Mul(hump, hump), Set(tag, 32), Set(tag, -1));
}

HWY_INLINE Cells wave_slope_at(Cells turn) {
  const Narrow tag;
  return Mul(Mul(turn, Set(tag, -128)), NegMulAdd(turn, turn, Set(tag, 0.25F)));
}

void mix_kernel(const WaveInputs& in, float* outputs) {
  const Narrow tag;
  for (std::size_t c = 0; c < in.columns; c += step) {
    for (std::size_t r = 0; r < in.rows; ++r) {
      const Cells score = LoadU(tag, in.scores + r * in.stride + c);
      Cells sums[wave_outputs] = {Zero(tag), Zero(tag), Zero(tag)};
      const float* own = in.weights + c;
      for (std::size_t wave = 0; wave < waves; ++wave, own += (2 + wave_outputs) * in.columns) {
        const Cells value =
            wave_at(within_half_turn(MulAdd(LoadU(tag, own), score, LoadU(tag, own + in.columns))));
        for (std::size_t j = 0; j < wave_outputs; ++j)
          sums[j] = MulAdd(value, LoadU(tag, own + (2 + j) * in.columns), sums[j]);
      }
      for (std::size_t j = 0; j < wave_outputs; ++j)
        StoreU(sums[j], tag, outputs + r * in.stride + j * in.columns + c);
    }
  }
}

void wave_gradient_kernel(const WaveInputs& in, const float* slopes, float* gradients) {
  constexpr std::size_t count = 2 + wave_outputs;
  const Narrow tag;
  for (std::size_t c = 0; c < in.columns; c += step) {
    for (std::size_t first = c; first < wave_parameters * in.columns; first += count * in.columns) {
      Cells own[count];
      Cells sums[count];
      for (std::size_t i = 0; i < count; ++i) {
        own[i] = LoadU(tag, in.weights + first + i * in.columns);
        sums[i] = LoadU(tag, gradients + first + i * in.columns);
      }
      for (std::size_t r = 0; r < in.rows; ++r) {
        const Cells score = LoadU(tag, in.scores + r * in.stride + c);
        const Cells turn = within_half_turn(MulAdd(own[0], score, own[1]));
        const Cells value = wave_at(turn);
        Cells by_value = Zero(tag);
        for (std::size_t j = 0; j < wave_outputs; ++j) {
          const Cells slope = LoadU(tag, slopes + r * in.stride + j * in.columns + c);
          sums[2 + j] = MulAdd(slope, value, sums[2 + j]);
          by_value = MulAdd(slope, own[2 + j], by_value);
        }
        const Cells by_turn = Mul(by_value, wave_slope_at(turn));
        sums[0] = MulAdd(by_turn, score, sums[0]);
        sums[1] = Add(by_turn, sums[1]);
      }
      for (std::size_t i = 0; i < count; ++i)
        StoreU(sums[i], tag, gradients + first + i * in.columns);
    }
  }
}

void activate_kernel(float* values, std::size_t count, Dropout dropout, float* steepness) {
  const hn::CappedTag<float, 16> tag;
  const auto gain = Set(tag, unit_gain);
  const auto depth = Set(tag, unit_depth);
  const auto one = Set(tag, 1);
  const auto survivor = Set(tag, 1 / (1 - dropout.share));
  for (std::size_t i = 0; i < count; i += Lanes(tag)) {
    const auto sum = LoadU(tag, values + i);
    // (1 + x / 16)^16 stands for the exponential, and its slope is the 15th power.
    const auto base = Max(MulAdd(Min(sum, Zero(tag)), Set(tag, 1.0F / 16), one), Set(tag, 0.25F));
    const auto square = Mul(base, base);
    const auto fourth = Mul(square, square);
    const auto fifteenth = Mul(Mul(Mul(fourth, fourth), fourth), Mul(square, base));
    const auto is_positive = Gt(sum, Zero(tag));
    auto value = IfThenElse(is_positive, Mul(sum, gain), Mul(depth, MulSub(fifteenth, base, one)));
    auto slope = IfThenElse(is_positive, gain, Mul(depth, fifteenth));
    if (dropout.draws != nullptr) {
      const auto factor =
          IfThenElseZero(Ge(LoadU(tag, dropout.draws + i), Set(tag, dropout.share)), survivor);
      value = Mul(value, factor);
      slope = Mul(slope, factor);
    }
    StoreU(value, tag, values + i);
    StoreU(slope, tag, steepness + i);
  }
}

void multiply_rows_kernel(const float* factors, std::size_t width, float* values,
                          std::size_t count) {
  const hn::CappedTag<float, 16> tag;
  for (std::size_t row = 0; row < count; row += width) {
    for (std::size_t i = 0; i < width; i += Lanes(tag))
      StoreU(Mul(LoadU(tag, values + row + i), LoadU(tag, factors + i)), tag, values + row + i);
  }
}

void column_products_kernel(const float* left, const float* right, std::size_t count, float* sums,
                            std::size_t width) {
  const hn::CappedTag<float, 16> tag;
  for (std::size_t row = 0; row < count; row += width) {
    for (std::size_t i = 0; i < width; i += Lanes(tag))
      StoreU(MulAdd(LoadU(tag, left + row + i), LoadU(tag, right + row + i), LoadU(tag, sums + i)),
             tag, sums + i);
  }
}

}  // namespace moot::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moot::network {

HWY_EXPORT(mix_kernel);
HWY_EXPORT(wave_gradient_kernel);
HWY_EXPORT(activate_kernel);
HWY_EXPORT(multiply_rows_kernel);
HWY_EXPORT(column_products_kernel);

void mix_waves(const WaveInputs& inputs, float* outputs) {
  HWY_DYNAMIC_DISPATCH(mix_kernel)(inputs, outputs);
}
void add_wave_gradients(const WaveInputs& inputs, const float* output_slopes, float* gradients) {
  HWY_DYNAMIC_DISPATCH(wave_gradient_kernel)(inputs, output_slopes, gradients);
}
void activate(std::span<float> values, Dropout dropout, float* steepness) {
  HWY_DYNAMIC_DISPATCH(activate_kernel)(values.data(), values.size(), dropout, steepness);
}
void multiply_rows(std::span<const float> factors, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(multiply_rows_kernel)
  (factors.data(), factors.size(), values.data(), values.size());
}
void add_column_products(std::span<const float> left, const float* right, std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(column_products_kernel)
  (left.data(), right, left.size(), sums.data(), sums.size());
}

}  // namespace moot::network
#endif
