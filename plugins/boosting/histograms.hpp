// The histograms of a leaf: for every column and bin, the Sums of its rows. Counting them is most
// of the time of a large fit.
#pragma once

#include "boosting/binned_rows.hpp"
#include "boosting/kernels.hpp"

namespace moot::gbdt {

/// A pass over the leaves of fewer rows is not worth a task.
inline constexpr std::size_t rows_per_task = 100'000;

/// Every column has this much room, so that counting needs no pointer for each. It is a little over
/// 256, since addresses that are 4 KB apart get in each other's way in the processor.
inline constexpr std::size_t histogram_stride = 264;

/// A row's leaf is a byte, so a leaf's rows are found by comparing 32 of those at once. That is
/// quicker than keeping a list of rows in the order of the leaves.
struct RowLeaves {
  /// One for each row of the data, in whole tiles.
  std::vector<std::uint8_t> leaf;
  /// 255 for each row that the tree is fitted to, and 0 for the others.
  std::vector<std::uint8_t> is_drawn;
};

class HistogramCounter {
 public:
  /// The data must outlive it.
  HistogramCounter(Host host, const BinnedRows& data) : host_(host), data_(data) {}

  /// The histograms of these `columns`, which are places among the data's and are in order, for the
  /// `count` drawn rows of a leaf.
  void fill(const RowLeaves& rows, std::uint8_t leaf, std::size_t count, const Sums* sums,
            std::span<const std::uint32_t> columns, Sums* histograms);

  /// Sets each bin of `into` to combine(it, that of `other`).
  template <class Combine>
  void merge(std::span<const std::uint32_t> columns, Sums* __restrict into,
             const Sums* __restrict other, const Combine& combine) const {
    for (std::size_t c = 0; c < columns.size();
         ++c, into += histogram_stride, other += histogram_stride) {
      const std::size_t bins = data_.columns[columns[c]].bins;
      for (std::size_t bin = 0; bin < bins; ++bin) into[bin] = combine(into[bin], other[bin]);
    }
  }

 private:
  Host host_;
  const BinnedRows& data_;
  /// The histograms of each run of rows but the first.
  std::vector<Sums> partial_;
};

}  // namespace moot::gbdt
