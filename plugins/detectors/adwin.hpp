// Adaptive windowing (Bifet and Gavaldà, 2007). It keeps the longest run of latest losses in which
// no older part differs from the newer part by more than chance would make it. The run is held in
// buckets of 1, 2, 4, ... losses, a few of each size, so memory grows with its logarithm.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "moot/sdk/archive.hpp"

namespace moot {

class AdaptiveWindow {
 public:
  /// `delta` bounds the chance of a cut where nothing has changed.
  explicit AdaptiveWindow(double delta) : delta_(delta) {}

  /// True if it has dropped older losses that were lower than those it keeps.
  bool add(double loss) {
    constexpr std::uint32_t rows_between_checks = 32;
    buckets_.push_back({1, loss, loss * loss});
    merge();
    if (++unchecked_ < rows_between_checks) return false;
    unchecked_ = 0;
    const double first_gap = significant_gap();
    while (significant_gap() != 0) buckets_.erase(buckets_.begin());
    return first_gap > 0;
  }

  void clear() { buckets_.clear(); }

  void state(Archive& archive) { archive(buckets_, unchecked_); }

 private:
  struct Bucket {
    double count = 0;
    double sum = 0;
    double squares = 0;

    void add(const Bucket& other) {
      count += other.count;
      sum += other.sum;
      squares += other.squares;
    }
    [[nodiscard]] double mean() const { return sum / count; }
    void state(Archive& archive) { archive(count, sum, squares); }
  };

  /// Where a size has too many buckets, its oldest two become one of the next size.
  void merge() {
    constexpr std::size_t most_of_a_size = 5;
    for (std::size_t end = buckets_.size(); end > most_of_a_size; end -= most_of_a_size) {
      const std::size_t oldest = end - most_of_a_size - 1;
      if (buckets_[oldest].count != buckets_[end - 1].count) return;
      buckets_[oldest].add(buckets_[oldest + 1]);
      buckets_.erase(buckets_.begin() + oldest + 1);
    }
  }

  [[nodiscard]] Bucket total() const {
    Bucket all;
    for (const Bucket& bucket : buckets_) all.add(bucket);
    return all;
  }

  /// The newer mean less the older, at the first cut where that exceeds the paper's bound (3.1);
  /// 0 if there is none.
  [[nodiscard]] double significant_gap() const {
    constexpr double least_part = 5;
    const Bucket all = total();
    const double variance = std::max(0.0, all.squares / all.count - all.mean() * all.mean());
    const double surprise = std::log(2 * std::log(all.count) / delta_);
    Bucket older;
    for (const Bucket& bucket : buckets_) {
      older.add(bucket);
      const double newer = all.count - older.count;
      if (older.count < least_part || newer < least_part) continue;
      const double spread = (1 / older.count + 1 / newer) * surprise;
      const double gap = (all.sum - older.sum) / newer - older.mean();
      if (std::abs(gap) > std::sqrt(2 * variance * spread) + 2 * spread / 3) return gap;
    }
    return 0;
  }

  double delta_;
  /// The oldest and largest first.
  std::vector<Bucket> buckets_;
  std::uint32_t unchecked_ = 0;
};

}  // namespace moot
