// A row of typed columns as the network's inputs. Most inputs are zero, so only the others are
// listed.
//
// A number gives its robust score, as in robust_scale.hpp. It also gives a ramp for each of its
// quantile bins: how far through that bin it is (Gorishniy, Rubachev and Babenko, 2022), which lets
// the first layer bend where the data is. Ramps count outwards from the median, so that most are
// zero. A category gives one indicator.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "classifiers/network/column_sample.hpp"
#include "classifiers/network/flags_graph.hpp"
#include "classifiers/network/kernels.hpp"
#include "classifiers/network/robust_scale.hpp"
#include "moot/classifier.hpp"

namespace moot::network {

/// The entries of some rows.
struct SparseRows {
  std::vector<Entry> entries;
  std::vector<std::size_t> starts{0};

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const Entry> operator[](std::size_t row) const {
    return {entries.data() + starts[row], starts[row + 1] - starts[row]};
  }
};

class Encoder {
 public:
  explicit Encoder(const Setup& setup) {
    for (const InputColumn& column : setup.input_columns())
      columns_.push_back(
          {column.type == InputType::category, std::vector<std::uint32_t>(column.levels.size())});
  }

  /// Input 0 is always 1, and serves as the bias.
  [[nodiscard]] std::size_t width() const { return width_; }

  void fit(const Input& rows, std::span<const std::uint32_t> used, std::size_t bins) {
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      Column& column = columns_[c];
      auto [cells, has_gaps] = ColumnSample(rows, used, c, column.is_category);
      if (has_gaps) column.gap = width_++;
      column.is_category ? fit_categories(column, cells) : fit_numbers(column, cells, bins);
    }
  }

  void append(std::span<const double> row, SparseRows& out) const {
    out.entries.push_back({0, 1});
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      const Column& column = columns_[c];
      const double cell = row[c];
      if (std::isnan(cell) || column.is_category) {
        const std::uint32_t input = std::isnan(cell) ? column.gap
                                    : cell >= 0 && cell < column.of_level.size()
                                        ? column.of_level[static_cast<std::size_t>(cell)]
                                        : 0;
        if (input != 0) out.entries.push_back({input, 1});
      } else if (column.first != 0) {
        append_number(column, cell, out.entries);
      }
    }
    out.starts.push_back(out.entries.size());
  }

  /// The inputs as rows x width(), with their zeros.
  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    graph::Indicators flags;
    RobustScores scores;
    RobustScores ramps;
    std::vector<double> sides;
    std::vector<double> starts;
    std::vector<double> lengths;
    std::vector<std::vector<std::size_t>> places{{0}, {}, {}, {}};
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      const Column& column = columns_[c];
      add_flags(c, column.gap, column.of_level, 0, flags, places[1]);
      if (column.first == 0) continue;
      scores.add(c, column.scale);
      std::size_t input = places[2].emplace_back(column.first);
      for (const double side : {-1, 1}) {
        double start = 0;
        for (const double edge : side < 0 ? column.below : column.above) {
          ramps.add(c, column.scale);
          sides.push_back(side);
          starts.push_back(start);
          lengths.push_back(edge - start);
          start = edge;
          places[3].push_back(++input);
        }
      }
    }
    const graph::Tensor x = source.values();
    std::vector parts{source.on_each_row({1})};
    if (!flags.empty()) parts.push_back(flags.of(x));
    if (!scores.empty()) parts.push_back(drawn_in(scores.of(x)));
    if (!ramps.empty())
      parts.push_back(clamp((ramps.of(x) * sides - starts) / lengths, 0, 1) * sides);
    return arranged(parts, places);
  }

  void state(Archive& archive) {
    archive(width_);
    for (Column& column : columns_) {
      archive(column.of_level, column.gap, column.first, column.scale.median, column.scale.spread,
              column.below, column.above);
      archive.require(column.gap < width_ &&
                      column.first + column.below.size() + column.above.size() < width_ &&
                      column.scale.spread > 0 &&
                      (column.of_level.empty() || std::ranges::max(column.of_level) < width_));
    }
  }

 private:
  /// The numbers of inputs are 0 where there is none.
  struct Column {
    bool is_category = false;
    std::vector<std::uint32_t> of_level;
    std::uint32_t gap = 0;
    /// The score, which the ramps below and then those above follow.
    std::uint32_t first = 0;
    RobustScale scale{};
    /// The far edges of the bins on each side of the median, as scores, outwards.
    std::vector<double> below;
    std::vector<double> above;
  };

  /// A category with few rows would only be memorised.
  void fit_categories(Column& column, const std::vector<double>& cells) {
    constexpr std::size_t least_rows = 4;
    constexpr std::size_t most_categories = 100;
    std::vector<std::size_t> counts(column.of_level.size());
    for (const double code : cells) {
      if (code >= 0) ++counts[static_cast<std::size_t>(code)];
    }
    std::vector<std::uint32_t> order(counts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) { return counts[i]; });
    for (std::size_t i = 0;
         i < std::min(order.size(), most_categories) && counts[order[i]] >= least_rows; ++i)
      column.of_level[order[i]] = width_++;
  }

  void fit_numbers(Column& column, std::vector<double>& cells, std::size_t bins) {
    std::ranges::sort(cells);
    if (cells.empty() || cells.front() == cells.back()) return;
    column.scale = RobustScale::of(cells);
    for (std::size_t i = 1; 2 * i <= bins; ++i) {
      for (const double side : {-1, 1}) {
        std::vector<double>& edges = side < 0 ? column.below : column.above;
        const double edge =
            side * column.scale.score(quantile_of_sorted(cells, 0.5 + side * i / bins));
        if (edge > (edges.empty() ? 0 : edges.back())) edges.push_back(edge);
      }
    }
    // A single ramp would repeat the score.
    if (column.below.size() + column.above.size() == 1) column.below = column.above = {};
    column.first = width_;
    width_ += 1 + column.below.size() + column.above.size();
  }

  static void append_number(const Column& column, double cell, std::vector<Entry>& out) {
    const double z = column.scale.score(cell);
    if (std::abs(z) < 1e-12) return;
    out.push_back({column.first, drawn_in(z)});
    std::uint32_t input = column.first + 1 + (z < 0 ? 0 : column.below.size());
    double start = 0;
    for (const double edge : z < 0 ? column.below : column.above) {
      if (std::abs(z) <= start) break;
      out.push_back({input++, static_cast<float>(std::copysign(
                                  std::min(1.0, (std::abs(z) - start) / (edge - start)), z))});
      start = edge;
    }
  }

  std::vector<Column> columns_;
  std::uint32_t width_ = 1;
};

}  // namespace moot::network
