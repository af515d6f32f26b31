#include "boosting/histograms.hpp"

namespace moot::gbdt {
namespace {

/// A leaf's rows lie scattered, so each is asked for this many rows before its turn.
constexpr std::size_t rows_ahead = 24;

struct Counted {
  /// `rows_ahead` more rows can be read after these.
  std::span<const std::uint32_t> rows;
  const Sums* sums;
  const std::uint8_t* bins;
  std::size_t width;
};

/// Adds the rows to the histograms of N columns. Neighbouring columns have constant offsets, which
/// saves a load or a register for each.
template <std::size_t N, bool AreNeighbours>
void count_columns(const Counted& given, const std::uint32_t* columns,
                   Sums* __restrict histograms) {
  const Sums* __restrict sums = given.sums;
  const std::uint8_t* __restrict bins = given.bins + columns[0];
  const std::size_t width = given.width;
  std::size_t offsets[N];
  for (std::size_t c = 0; c < N; ++c) offsets[c] = AreNeighbours ? c : columns[c] - columns[0];
  for (const std::uint32_t& r : given.rows) {
    const std::size_t later = (&r)[rows_ahead];
    __builtin_prefetch(bins + later * width + offsets[N - 1]);
    __builtin_prefetch(sums + later);
    const std::uint8_t* row = bins + r * width;
    const Sums value = sums[r];
#pragma GCC unroll 16
    for (std::size_t c = 0; c < N; ++c) histograms[c * histogram_stride + row[offsets[c]]] += value;
  }
}

template <bool AreNeighbours, std::size_t... N>
constexpr auto counters(std::index_sequence<N...> /*counts*/) {
  return std::array{count_columns<N + 1, AreNeighbours>...};
}

/// The columns, which have `bins` in all, go in groups of even size whose histograms on average fit
/// in the first cache. Wide groups are the faster, since a bin that row after row falls in makes
/// each addition wait for the last, and the other columns fill that time.
void count_block(const Counted& given, std::span<const std::uint32_t> columns, std::size_t bins,
                 Sums* histograms) {
  // A first cache of 32 KB must hold some rows too.
  constexpr std::size_t cached_bins = std::size_t{24} * 1024 / sizeof(Sums);
  constexpr std::size_t widest = 16;
  static constexpr auto apart = counters<false>(std::make_index_sequence<widest>());
  static constexpr auto together = counters<true>(std::make_index_sequence<widest>());
  const bool are_neighbours = columns.back() - columns[0] + 1 == columns.size();
  const std::size_t most = std::min(widest, cached_bins * columns.size() / bins);
  for (std::size_t groups = (columns.size() + most - 1) / most; groups > 0; --groups) {
    const std::size_t count = (columns.size() + groups - 1) / groups;
    (are_neighbours ? together : apart)[count - 1](given, columns.data(), histograms);
    columns = columns.subspan(count);
    histograms += count * histogram_stride;
  }
}

}  // namespace

/// Many rows are cut into runs, whose histograms must then be added up. Fewer are worth two tasks
/// only without that, so each takes half of the columns.
void HistogramCounter::fill(const RowLeaves& rows, std::uint8_t leaf, std::size_t count,
                            const Sums* sums, std::span<const std::uint32_t> columns,
                            Sums* histograms) {
  constexpr std::size_t cells_per_run = 60'000;
  constexpr std::size_t cells_per_half = 25'000;
  const auto count_run = [&](std::size_t first, std::size_t end,
                             std::span<const std::uint32_t> some, Sums* out) {
    // A block's rows stay in the cache while one group of columns after another is counted.
    constexpr std::size_t block = 2048;
    std::size_t bins = 0;
    for (std::size_t c = 0; c < some.size(); ++c) {
      std::fill_n(out + c * histogram_stride, data_.columns[some[c]].bins, 0);
      bins += data_.columns[some[c]].bins;
    }
    std::uint32_t listed[block + tile_rows + rows_ahead];
    while (first < end) {
      const std::size_t found =
          list_rows(rows.leaf.data(), rows.is_drawn.data(), leaf, first, end, block, listed);
      std::fill_n(listed + found, rows_ahead, 0);
      count_block({{listed, found}, sums, data_.by_row.data(), data_.columns.size()}, some, bins,
                  out);
    }
  };
  const std::size_t all = in_tiles(data_.training);
  const std::size_t least = std::max(cells_per_run / (columns.size() + 1), 8 * Binning::most_bins);
  // Each run costs a histogram to clear and to add, so beyond the second they must be longer.
  const std::size_t per_run = std::clamp(count / 2, least, 8 * least);
  // However few the leaf's rows are, finding them takes a pass over all.
  const Runs runs(all, std::min(per_run * all / std::max<std::size_t>(count, 1),
                                std::max(all / 2, rows_per_task)));
  if (const std::size_t half = columns.size() / 2;
      runs.count == 1 && count * half >= cells_per_half) {
    return host_.parallel_for(2, [&](std::size_t i) {
      count_run(0, all, i == 0 ? columns.first(half) : columns.subspan(half),
                histograms + i * half * histogram_stride);
    });
  }
  const std::size_t size = columns.size() * histogram_stride;
  partial_.resize(std::max(partial_.size(), (runs.count - 1) * size));
  runs.each(host_, [&](std::size_t run, std::size_t first, std::size_t length) {
    count_run(first, first + length, columns, run == 0 ? histograms : &partial_[(run - 1) * size]);
  });
  for (std::size_t run = 1; run < runs.count; ++run)
    merge(columns, histograms, &partial_[(run - 1) * size], std::plus());
}

}  // namespace moot::gbdt
