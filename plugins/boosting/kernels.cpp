#include "boosting/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "common/simd_targets.hpp"

#define HWY_DISABLED_TARGETS ~MOOT_TARGETS_TO_256_BITS
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "boosting/kernels.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h:
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moot::gbdt::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The loops have no branch, so that the compiler vectorises them for each target.
Cut cut_kernel(const Sums* left, std::size_t count, Sums less, Sums total, const SplitRule& given) {
  const SplitRule rule = given;
  // Scores are not negative, so their bits order as they do.
  std::int32_t scores[256];
  std::int32_t best = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Sums own = left[i] - less;
    const std::int32_t own_hessian = static_cast<std::int32_t>(own);
    const std::int32_t other_hessian = static_cast<std::int32_t>(total) - own_hessian;
    const auto own_gradient = static_cast<std::int32_t>(static_cast<std::uint64_t>(own) >> 32);
    const float g = own_gradient * rule.gradient_unit;
    const float other_g =
        (static_cast<std::int32_t>(total >> 32) - own_gradient) * rule.gradient_unit;
    const float h = own_hessian * rule.hessian_unit + rule.l2;
    const float other_h = other_hessian * rule.hessian_unit + rule.l2;
    const float score = (g * g * other_h + other_g * other_g * h) / (h * other_h);
    const std::int32_t allowed =
        (own_hessian < other_hessian ? own_hessian : other_hessian) >= rule.least_hessian ? -1 : 0;
    scores[i] = __builtin_bit_cast(std::int32_t, score) & allowed;
    best = scores[i] > best ? scores[i] : best;
  }
  std::uint32_t place = UINT32_MAX;
  for (std::uint32_t i = 0; i < static_cast<std::uint32_t>(count); ++i) {
    const std::uint32_t candidate = i | (scores[i] == best ? 0 : UINT32_MAX);
    place = candidate < place ? candidate : place;
  }
  return {__builtin_bit_cast(float, best), place};
}

void derivative_kernel(const double* __restrict probabilities,
                       const std::uint32_t* __restrict labels, std::uint32_t own_label,
                       const float* __restrict weights, float hessian_factor, std::size_t count,
                       float* __restrict gradients, float* __restrict hessians) {
  constexpr auto bits_of_one = __builtin_bit_cast(std::uint32_t, 1.0F);
  for (std::size_t i = 0; i < count; ++i) {
    // The bound keeps products from becoming denormal, and slow.
    const auto own = static_cast<float>(probabilities[i] + 1e-15);
    const auto truth = __builtin_bit_cast(
        float, bits_of_one & -static_cast<std::uint32_t>(labels[i] == own_label));
    gradients[i] = weights[i] * (own - truth);
    hessians[i] = weights[i] * hessian_factor * own * (1 - own);
  }
}

void sums_kernel(const float* __restrict gradients, const float* __restrict hessians,
                 std::size_t count, float gradient_scale, float hessian_scale,
                 Sums* __restrict out) {
  for (std::size_t i = 0; i < count; ++i) {
    const float gradient = gradients[i] * gradient_scale;
    const auto rounded = static_cast<std::int32_t>(gradient + __builtin_copysignf(0.5F, gradient));
    // It is never negative, and lround is not vectorised.
    // NOLINTNEXTLINE(bugprone-incorrect-roundings)
    const auto hessian = static_cast<std::int32_t>(hessians[i] * hessian_scale + 0.5F);
    out[i] = static_cast<Sums>(std::uint64_t{static_cast<std::uint32_t>(rounded)} << 32 |
                               static_cast<std::uint32_t>(hessian > 1 ? hessian : 1));
  }
}

#if HWY_TARGET == HWY_SCALAR

void split_tile(const Split& split, std::uint8_t new_leaf, const BinSet* sets,
                const std::uint8_t* bins, std::uint8_t* leaves) {
  for (std::size_t r = 0; r < tile_rows; ++r)
    leaves[r] = leaves[r] == split.leaf && split.moves(bins[r], sets) ? new_leaf : leaves[r];
}

std::uint64_t rows_in_leaf(const std::uint8_t* leaves, const std::uint8_t* is_drawn,
                           std::uint8_t leaf) {
  std::uint64_t bits = 0;
  for (std::size_t r = 0; r < 64; ++r)
    bits |= std::uint64_t{leaves[r] == leaf && is_drawn[r] != 0} << r;
  return bits;
}

#else

HWY_INLINE void split_tile(const Split split, std::uint8_t new_leaf, const BinSet* sets,
                           const std::uint8_t* __restrict bins, std::uint8_t* __restrict leaves) {
  const hn::CappedTag<std::uint8_t, 32> tag;
  const auto move_unless = [&](const auto& stays) HWY_ATTR {
    HWY_UNROLL(4)
    for (std::size_t r = 0; r < tile_rows; r += Lanes(tag)) {
      const auto leaf = LoadU(tag, leaves + r);
      const auto moves = AndNot(stays(LoadU(tag, bins + r)), Eq(leaf, Set(tag, split.leaf)));
      StoreU(IfThenElse(moves, Set(tag, new_leaf), leaf), tag, leaves + r);
    }
  };
  if (split.set == 0) {
    return move_unless([&](auto bin) HWY_ATTR {
      const auto shifted = Sub(bin, Set(tag, split.low));
      return Eq(Min(shifted, Set(tag, split.span)), shifted);
    });
  }
  // A lookup takes a table of 16 bytes, so each half of the set is one.
  static constexpr std::uint8_t bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  const auto lower = LoadDup128(tag, sets[split.set - 1].data());
  const auto upper = LoadDup128(tag, sets[split.set - 1].data() + 16);
  move_unless([&](auto bin) HWY_ATTR {
    const auto place = And(hn::ShiftRight<3>(bin), Set(tag, 15));
    const auto byte = IfThenElse(TestBit(bin, Set(tag, 128)), TableLookupBytes(upper, place),
                                 TableLookupBytes(lower, place));
    return TestBit(byte, TableLookupBytes(LoadDup128(tag, bits), And(bin, Set(tag, 7))));
  });
}

/// A bit for each of 64 rows, which is set if the row is drawn and in that leaf.
HWY_INLINE std::uint64_t rows_in_leaf(const std::uint8_t* leaves, const std::uint8_t* is_drawn,
                                      std::uint8_t leaf) {
  const hn::CappedTag<std::uint8_t, 32> tag;
  std::uint64_t bits = 0;
  HWY_UNROLL(4)
  for (std::size_t r = 0; r < 64; r += Lanes(tag)) {
    std::uint8_t bytes[8] = {};
    StoreMaskBits(
        tag, And(Eq(LoadU(tag, leaves + r), Set(tag, leaf)), MaskFromVec(LoadU(tag, is_drawn + r))),
        bytes);
    std::uint32_t own = 0;
    std::memcpy(&own, bytes, sizeof own);
    bits |= std::uint64_t{own} << r;
  }
  return bits;
}

#endif

std::size_t split_kernel(const Split& given, std::uint8_t new_leaf, const BinSet* sets,
                         const std::uint8_t* bins, std::size_t rows, std::uint8_t* leaves,
                         const std::uint8_t* is_drawn) {
  const Split split = given;
  std::size_t moved = 0;
  for (std::size_t first = 0; first < rows; first += tile_rows) {
    split_tile(split, new_leaf, sets, bins + first, leaves + first);
    for (std::size_t r = first; r < first + tile_rows; r += 64)
      moved += __builtin_popcountll(rows_in_leaf(leaves + r, is_drawn + r, new_leaf));
  }
  return moved;
}

std::size_t list_kernel(const std::uint8_t* leaves, const std::uint8_t* is_drawn, std::uint8_t leaf,
                        std::size_t* next, std::size_t end, std::size_t enough,
                        std::uint32_t* __restrict out) {
  constexpr std::uint64_t last_bit = std::uint64_t{1} << 63;
  std::size_t count = 0;
  std::size_t first = *next;
  for (; first < end && count < enough; first += 64) {
    std::uint64_t bits = rows_in_leaf(leaves + first, is_drawn + first, leaf);
    std::uint32_t* own = out + count;
    count += __builtin_popcountll(bits);
    // Rows are written eight at a time, wanted or not, since a branch for each would be
    // mispredicted.
    do {
      HWY_UNROLL(8)
      for (std::size_t i = 0; i < 8; ++i, bits &= bits - 1)
        own[i] = first + __builtin_ctzll(bits | last_bit);
      own += 8;
    } while (bits != 0);
  }
  *next = first;
  return count;
}

void leaf_kernel(const Split* splits, std::size_t count, const BinSet* sets, const float* values,
                 BinColumns bins, std::size_t rows, double* scores) {
  double wide[TreeList::most_leaves];
  for (std::size_t i = 0; i <= count; ++i) wide[i] = values[i];
  for (std::size_t first = 0; first < rows; first += tile_rows) {
    alignas(32) std::uint8_t leaves[tile_rows] = {};
    for (std::size_t i = 0; i < count; ++i)
      split_tile(splits[i], i + 1, sets, bins.cells + splits[i].column * bins.stride + first,
                 leaves);
    HWY_UNROLL(8)
    for (std::size_t r = 0; r < tile_rows; ++r) scores[first + r] += wide[leaves[r]];
  }
}

}  // namespace moot::gbdt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moot::gbdt {

HWY_EXPORT(cut_kernel);
HWY_EXPORT(derivative_kernel);
HWY_EXPORT(sums_kernel);
HWY_EXPORT(split_kernel);
HWY_EXPORT(list_kernel);
HWY_EXPORT(leaf_kernel);

Cut best_cut(std::span<const Sums> left, Sums less, Sums total, const SplitRule& rule) {
  return HWY_DYNAMIC_DISPATCH(cut_kernel)(left.data(), left.size(), less, total, rule);
}
void derivatives(const double* probabilities, const std::uint32_t* labels, std::uint32_t own_label,
                 const float* weights, float hessian_factor, std::size_t count, float* gradients,
                 float* hessians) {
  HWY_DYNAMIC_DISPATCH(derivative_kernel)
  (probabilities, labels, own_label, weights, hessian_factor, count, gradients, hessians);
}
void to_sums(const float* gradients, const float* hessians, std::size_t count, float gradient_scale,
             float hessian_scale, Sums* out) {
  HWY_DYNAMIC_DISPATCH(sums_kernel)(gradients, hessians, count, gradient_scale, hessian_scale, out);
}
std::size_t split_rows(const Split& split, std::uint8_t new_leaf, const BinSet* sets,
                       const std::uint8_t* bins, std::size_t rows, std::uint8_t* leaves,
                       const std::uint8_t* is_drawn) {
  return HWY_DYNAMIC_DISPATCH(split_kernel)(split, new_leaf, sets, bins, rows, leaves, is_drawn);
}
std::size_t list_rows(const std::uint8_t* leaves, const std::uint8_t* is_drawn, std::uint8_t leaf,
                      std::size_t& first, std::size_t end, std::size_t enough, std::uint32_t* out) {
  return HWY_DYNAMIC_DISPATCH(list_kernel)(leaves, is_drawn, leaf, &first, end, enough, out);
}
void add_leaf_values(std::span<const Split> splits, const BinSet* sets, const float* values,
                     BinColumns bins, std::size_t rows, double* scores) {
  HWY_DYNAMIC_DISPATCH(leaf_kernel)(splits.data(), splits.size(), sets, values, bins, rows, scores);
}

}  // namespace moot::gbdt
#endif
