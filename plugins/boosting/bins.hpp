// Each column's cells as bins of one byte. Trees split between bins, so growing one costs the same
// however many distinct values there are. The bins use no labels, so every fold and member that
// trains on the same columns shares them.
#pragma once

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <vector>

#include "common/sorted.hpp"
#include "moot/classifier.hpp"

namespace moot::gbdt {

/// Bin 0 is a missing cell. A number has bin 1 + the count of `cuts` below it. A category has its
/// bin in `of_level`, where the rare ones share bin 1 with those that training lacked.
struct Binning {
  static constexpr std::size_t most_bins = 256;

  bool is_category = false;
  std::vector<double> cuts;
  std::vector<std::uint8_t> of_level;

  [[nodiscard]] std::size_t bins() const {
    if (!is_category) return cuts.size() + 2;
    return 1 + std::max<std::size_t>(1, of_level.empty() ? 1 : std::ranges::max(of_level));
  }

  [[nodiscard]] std::uint8_t bin_of(double cell) const {
    if (std::isnan(cell)) return 0;
    if (!is_category) return 1 + count_below(cuts, cell);
    return cell >= 0 && cell < of_level.size() ? of_level[static_cast<std::size_t>(cell)] : 1;
  }

  /// Writes the bins of one column of some rows. Several searches advance together, since each
  /// step of one waits on its last.
  void bin_column(Matrix<const double> rows, std::size_t column, std::uint8_t* out) const {
    constexpr std::size_t abreast = 8;
    std::size_t r = 0;
    for (; !cuts.empty() && r + abreast <= rows.rows(); r += abreast) {
      double cells[abreast];
      std::size_t below[abreast];
      for (std::size_t i = 0; i < abreast; ++i) cells[i] = rows(r + i, column);
      count_below(cuts, cells, below);
      for (std::size_t i = 0; i < abreast; ++i)
        out[r + i] = std::isnan(cells[i]) ? 0 : 1 + below[i];
    }
    for (; r < rows.rows(); ++r) out[r] = bin_of(rows(r, column));
  }

  void state(Archive& archive) {
    archive(is_category, cuts, of_level);
    archive.require(cuts.size() <= most_bins - 2 && (cuts.empty() || !is_category));
  }

  static Binning of_categories(Matrix<const double> rows, std::size_t column, std::size_t levels) {
    std::vector<std::size_t> counts(levels);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      if (rows(r, column) >= 0) ++counts[static_cast<std::size_t>(rows(r, column))];
    }
    std::vector<std::uint32_t> order(levels);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) { return counts[i]; });
    Binning made{true, {}, std::vector<std::uint8_t>(levels, 1)};
    for (std::size_t i = 0; i < std::min(levels, most_bins - 2) && counts[order[i]] > 1; ++i)
      made.of_level[order[i]] = 2 + i;
    return made;
  }

  /// Bins of about equal counts in a sample of the rows. Few values get a bin each.
  static Binning of_numbers(Matrix<const double> rows, std::size_t column) {
    constexpr std::size_t enough_rows = 50'000;
    // Stepping by the golden ratio spreads a sample evenly, and meets no period in the rows.
    constexpr double step = 0.6180339887498949;
    std::vector<double> values;
    for (std::size_t i = 0; i < std::min(rows.rows(), enough_rows); ++i) {
      const double turn = i * step;
      const auto r = rows.rows() <= enough_rows
                         ? i
                         : static_cast<std::size_t>((turn - std::floor(turn)) * rows.rows());
      if (!std::isnan(rows(r, column))) values.push_back(rows(r, column));
    }
    std::ranges::sort(values);
    std::size_t distinct_left = 1;
    for (std::size_t i = 1; i < values.size(); ++i) distinct_left += values[i] != values[i - 1];
    // Finer bins than a small table can fill would only cost time.
    const std::size_t bins = std::clamp<std::size_t>(rows.rows() / 8, 64, most_bins);
    Binning made;
    for (std::size_t i = 1, start = 0; i < values.size() && made.bins() < bins; ++i) {
      if (values[i] == values[i - 1]) continue;
      const std::size_t bins_left = bins - 1 - made.cuts.size();
      const std::size_t share = (values.size() - start + bins_left - 1) / bins_left;
      // A value that fills a bin by itself gets its own, or it would hide the few just below it.
      const bool is_common = i + share <= values.size() && values[i + share - 1] == values[i];
      if (distinct_left-- > bins_left && i - start < share && !is_common) continue;
      const double middle = std::midpoint(values[i - 1], values[i]);
      made.cuts.push_back(middle < values[i] ? middle : values[i - 1]);
      start = i;
    }
    return made;
  }
};

/// Writes the bins of these `columns` of one row. Each step of a search waits on memory, so every
/// search takes one step before any takes its next.
inline void bin_row(std::span<const Binning> binnings, std::span<const std::uint32_t> columns,
                    std::span<const double> row, std::uint8_t* bins) {
  struct Search {
    const double* at;
    double cell;
    std::uint32_t left;
    std::uint32_t column;
  };
  const Scratch<Search> memory(columns.size());
  Search* end = memory.data();
  for (const std::uint32_t c : columns) {
    const std::vector<double>& cuts = binnings[c].cuts;
    if (cuts.size() < 2 || std::isnan(row[c])) {
      bins[c] = binnings[c].bin_of(row[c]);
    } else {
      *end++ = {cuts.data(), row[c], static_cast<std::uint32_t>(cuts.size()), c};
    }
  }
  const std::span searches(memory.data(), end);
  for (std::size_t most = Binning::most_bins; most > 1; most /= 2) {
    for (Search& search : searches) {
      const std::uint32_t half = search.left / 2;
      search.at += half & -static_cast<std::uint32_t>(search.at[half] < search.cell);
      search.left -= half;
    }
  }
  for (const Search& search : searches) {
    const std::size_t before = search.at - binnings[search.column].cuts.data();
    bins[search.column] = 1 + before + (*search.at < search.cell ? 1 : 0);
  }
}

struct BinnedColumn {
  Binning binning;
  /// One for each row.
  std::vector<std::uint8_t> cells;
};

class SharedBins {
 public:
  static constexpr const char* key = "moot.gbdt.bins.1";

  explicit SharedBins(Matrix<const double> rows)
      : rows_(rows), once_(rows.columns()), columns_(rows.columns()) {}

  /// Bins it on first use. `levels` is empty for a number.
  const BinnedColumn& column(std::size_t c, std::optional<std::size_t> levels) const {
    std::call_once(once_[c], [&] {
      BinnedColumn& made = columns_[c];
      made.binning =
          levels ? Binning::of_categories(rows_, c, *levels) : Binning::of_numbers(rows_, c);
      made.cells.resize(rows_.rows());
      made.binning.bin_column(rows_, c, made.cells.data());
    });
    return columns_[c];
  }

 private:
  Matrix<const double> rows_;
  mutable std::vector<std::once_flag> once_;
  mutable std::vector<BinnedColumn> columns_;
};

}  // namespace moot::gbdt
