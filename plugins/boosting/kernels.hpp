// The vectorised loops of boosting, dispatched at run time. Every target gives the same results.
#pragma once

#include "boosting/trees.hpp"

namespace moot::gbdt {

/// A gradient and a Hessian, or sums of them, as two whole numbers in one word: the gradient in the
/// upper half. One addition then serves both, and sums are exact in any order.
using Sums = std::int64_t;
constexpr std::int32_t gradient_of(Sums sums) { return static_cast<std::int32_t>(sums >> 32); }
constexpr std::int32_t hessian_of(Sums sums) { return static_cast<std::int32_t>(sums); }

/// What a whole number of Sums stands for, and the terms of a split's worth.
struct SplitRule {
  float gradient_unit;
  float hessian_unit;
  float l2;
  /// Of either side, in whole units.
  std::int32_t least_hessian;

  /// -G / (H + l2), the best value for these rows.
  [[nodiscard]] double step(Sums sums) const {
    return -1.0 * gradient_of(sums) * gradient_unit / (1.0 * hessian_of(sums) * hessian_unit + l2);
  }
  /// G^2 / (H + l2), which is twice the fall in loss from giving these rows their best value.
  [[nodiscard]] float score(Sums sums) const {
    const float gradient = gradient_of(sums) * gradient_unit;
    return gradient * gradient / (hessian_of(sums) * hessian_unit + l2);
  }
};

struct Cut {
  /// Of both sides together; 0 if there is no cut.
  float score = 0;
  std::uint32_t place = 0;
};

/// The best way to part `total` into left[i] - `less` and the rest; the first, on a tie.
Cut best_cut(std::span<const Sums> left, Sums less, Sums total, const SplitRule& rule);

/// Of the weighted log loss by one class's score, from that class's probabilities.
void derivatives(const double* probabilities, const std::uint32_t* labels, std::uint32_t own_label,
                 const float* weights, float hessian_factor, std::size_t count, float* gradients,
                 float* hessians);

/// Rounds gradients and Hessians, times their scales, to Sums. No Hessian becomes 0.
void to_sums(const float* gradients, const float* hessians, std::size_t count, float gradient_scale,
             float hessian_scale, Sums* out);

/// Carries out a split on whole tiles of rows. Returns how many of the drawn ones have moved.
std::size_t split_rows(const Split& split, std::uint8_t new_leaf, const BinSet* sets,
                       const std::uint8_t* bins, std::size_t rows, std::uint8_t* leaves,
                       const std::uint8_t* is_drawn);

/// Lists the drawn rows of a leaf, 64 at a time, from `first` up to `end` or until it has
/// `enough`. It moves `first` on, and returns their count. `out` needs room for a tile more.
std::size_t list_rows(const std::uint8_t* leaves, const std::uint8_t* is_drawn, std::uint8_t leaf,
                      std::size_t& first, std::size_t end, std::size_t enough, std::uint32_t* out);

/// For whole tiles of rows, adds the value of each row's leaf to its score.
void add_leaf_values(std::span<const Split> splits, const BinSet* sets, const float* values,
                     BinColumns bins, std::size_t rows, double* scores);

}  // namespace moot::gbdt
