// The best split of a leaf on one column, from the column's histogram of Sums by bin.
#pragma once

#include <algorithm>

#include "boosting/kernels.hpp"
#include "moot/sdk/random.hpp"

namespace moot::gbdt {

struct Candidate {
  /// The rise in SplitRule::score; 0 if there is no split.
  float gain = 0;
  Split split;
  BinSet staying{};
  /// Of the rows that stay in the leaf.
  Sums stays = 0;
};

class SplitSearch {
 public:
  /// With `random`, one cut of each column is drawn and no other is tried.
  SplitSearch(const SplitRule& rule, Sums total, std::size_t rows, Random* random)
      : rule_(rule),
        total_(total),
        parent_(rule.score(total)),
        row_hessian_(static_cast<double>(hessian_of(total)) / rows),
        random_(random) {}

  [[nodiscard]] const Candidate& best() const { return best_; }

  /// Missing cells go to whichever side is better. With none in training, they go to the larger.
  /// The step from the lower side to the upper may not go against `sign`.
  void try_number(std::uint32_t column, std::span<const Sums> histogram, int sign) {
    Sums left[256];
    Sums running = 0;
#pragma GCC unroll 8
    for (std::size_t bin = 0; bin < histogram.size(); ++bin) left[bin] = running += histogram[bin];
    const Sums missing = histogram[0];
    const std::span<const Sums> all(left, histogram.size());
    const std::span<const Sums> cuts = random_ != nullptr ? drawn(all) : all;
    for (const Sums less : {Sums{0}, missing}) {
      const Cut cut =
          sign == 0 ? best_cut(cuts, less, total_, rule_) : best_ordered_cut(cuts, less, sign);
      if (cut.score - parent_ > best_.gain) {
        const std::size_t last = cuts.data() - left + cut.place;
        const Sums stays = left[last] - less;
        const bool missing_moves =
            missing != 0 ? less != 0 : hessian_of(stays) < hessian_of(total_) / 2;
        const std::uint8_t low = missing_moves ? 1 : 0;
        best_ = {cut.score - parent_,
                 {column, 0, 0, low, static_cast<std::uint8_t>(last - low)},
                 {},
                 stays};
      }
      if (missing == 0) break;
    }
  }

  /// The best set of categories is a run of them in the order of their values (Fisher, 1958). With
  /// so many sets to choose from a split would overfit, so rare categories take no part, the order
  /// is smoothed, and a further penalty applies.
  void try_category(std::uint32_t column, std::span<const Sums> histogram) {
    constexpr std::size_t few_bins = 6;
    constexpr double least_category_rows = 10;
    constexpr float smoothing = 10;
    constexpr std::size_t largest_set = 32;
    std::pair<float, std::uint8_t> order[256];
    std::size_t count = 0;
    const bool is_few = histogram.size() <= few_bins;
    const double least = is_few ? 1 : least_category_rows * row_hessian_;
    for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
      const Sums sums = histogram[bin];
      if (hessian_of(sums) < least) continue;
      order[count++] = {gradient_of(sums) * rule_.gradient_unit /
                            (hessian_of(sums) * rule_.hessian_unit + smoothing),
                        bin};
    }
    std::sort(order, order + count);
    SplitRule rule = rule_;
    rule.l2 += is_few ? 0 : smoothing;
    for (int end = 0; end < 2; ++end, std::reverse(order, order + count)) {
      Sums left[largest_set];
      Sums running = 0;
      const std::size_t sizes = std::min(largest_set, (count + 1) / 2);
      for (std::size_t i = 0; i < sizes; ++i) left[i] = running += histogram[order[i].second];
      const std::span<const Sums> all(left, sizes);
      const std::span<const Sums> cuts =
          random_ != nullptr && sizes > 0 ? all.subspan(random_->below(sizes), 1) : all;
      const Cut cut = best_cut(cuts, 0, total_, rule);
      if (cut.score - parent_ <= best_.gain) continue;
      const std::size_t last = cuts.data() - left + cut.place;
      best_ = {cut.score - parent_, {column, 1}, {}, left[last]};
      for (std::size_t i = 0; i <= last; ++i)
        best_.staying[order[i].second / 8] |= 1U << order[i].second % 8;
    }
  }

 private:
  /// As best_cut(), among the cuts that follow the sign.
  [[nodiscard]] Cut best_ordered_cut(std::span<const Sums> left, Sums less, int sign) const {
    Sums allowed[256];
    for (std::size_t i = 0; i < left.size(); ++i) {
      const Sums lower = left[i] - less;
      // A cut with an empty side is never chosen.
      allowed[i] = sign * (rule_.step(total_ - lower) - rule_.step(lower)) > 0 ? lower : 0;
    }
    return best_cut({allowed, left.size()}, 0, total_, rule_);
  }

  /// One of the cuts that have rows on both sides.
  std::span<const Sums> drawn(std::span<const Sums> left) const {
    const auto first = std::ranges::upper_bound(left, 0, {}, hessian_of);
    const auto end = std::ranges::lower_bound(left, hessian_of(total_), {}, hessian_of);
    if (first >= end) return {};
    return {first + random_->below(end - first), 1};
  }

  SplitRule rule_;
  Sums total_;
  float parent_;
  /// Histograms hold no counts, so a count of rows is taken to follow the Hessian.
  double row_hessian_;
  Random* random_;
  Candidate best_;
};

}  // namespace moot::gbdt
