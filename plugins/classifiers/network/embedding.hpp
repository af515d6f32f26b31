// A row of typed columns as the dense inputs of RealMLP.
//
// A number gives its robust score, and three learnt mixtures of 16 waves of that score, whose
// frequencies are learnt too (Gorishniy, Rubachev and Babenko, 2022). A category with few values, a
// flag or a gap gives an indicator. Any other category gives 8 learnt numbers.
#pragma once

#include <numeric>

#include "classifiers/network/column_sample.hpp"
#include "classifiers/network/flags_graph.hpp"
#include "classifiers/network/layers.hpp"
#include "classifiers/network/realmlp_graph.hpp"
#include "classifiers/network/realmlp_kernels.hpp"
#include "classifiers/network/robust_scale.hpp"
#include "moot/classifier.hpp"

namespace moot::network {

/// Some rows as they are before anything learnt is applied.
struct CodedRows {
  std::size_t count = 0;
  /// For each row, the scores and then the indicators.
  std::vector<float> plain;
  /// For each row, its entry of the table for each category that has learnt numbers.
  std::vector<std::uint32_t> entries;
};

class Embedding {
 public:
  static constexpr std::size_t entry_width = 8;

  explicit Embedding(const Setup& setup) {
    for (const InputColumn& column : setup.input_columns())
      columns_.push_back({.is_category = column.type == InputType::category,
                          .of_level = std::vector<std::uint32_t>(column.levels.size())});
  }

  /// The scores that get waves, with room to a whole vector.
  [[nodiscard]] std::size_t waved() const {
    return (scores_ + wave_lanes - 1) / wave_lanes * wave_lanes;
  }
  [[nodiscard]] std::size_t plain_width() const { return waved() + indicators_; }
  /// A row's inputs are its plain ones, the mixtures of waves, and its entries.
  [[nodiscard]] std::size_t width() const {
    return plain_width() + wave_outputs * waved() + embedded_ * entry_width;
  }
  [[nodiscard]] std::size_t wave_weights() const { return padded(wave_parameters * waved()); }
  [[nodiscard]] std::size_t table_weights() const { return padded(entries_ * entry_width); }

  /// The rows must be shuffled.
  void fit(const Input& rows, std::span<const std::uint32_t> used) {
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      Column& column = columns_[c];
      auto [cells, has_gaps] = ColumnSample(rows, used, c, column.is_category);
      if (has_gaps) column.gap = ++indicators_;
      column.is_category ? fit_categories(column, cells) : fit_numbers(column, cells);
    }
  }

  void append(std::span<const double> row, CodedRows& out) const {
    out.plain.resize(++out.count * plain_width());
    float* scores = out.plain.data() + (out.count - 1) * plain_width();
    float* indicators = scores + waved();
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      const Column& column = columns_[c];
      const double cell = row[c];
      const bool is_known = column.is_category && cell >= 0 && cell < column.of_level.size();
      const std::uint32_t of_level = is_known ? column.of_level[static_cast<std::size_t>(cell)] : 0;
      if (std::isnan(cell) && column.gap != 0) indicators[column.gap - 1] = 1;
      if (column.kind == Kind::entry) out.entries.push_back(column.place + of_level);
      if (column.kind == Kind::indicators && of_level != 0) indicators[of_level - 1] = 1;
      if (std::isnan(cell) || (column.kind != Kind::waved && column.kind != Kind::score)) continue;
      (column.kind == Kind::waved ? scores : indicators)[column.place] =
          drawn_in(column.scale.score(cell));
    }
  }

  /// Writes the inputs of some rows, `padded(width())` apart. `weights` are those of the waves, and
  /// then those of the table.
  void forward(const CodedRows& rows, std::span<const std::uint32_t> batch, const float* weights,
               FloatArray& inputs) const {
    const std::size_t stride = padded(width());
    inputs.assign(batch.size() * stride, 0);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      float* out = &inputs[i * stride];
      std::copy_n(rows.plain.data() + batch[i] * plain_width(), plain_width(), out);
      for (std::size_t e = 0; e < embedded_; ++e) {
        std::copy_n(weights + wave_weights() + rows.entries[batch[i] * embedded_ + e] * entry_width,
                    entry_width, out + first_entry() + e * entry_width);
      }
    }
    mix_waves({waved(), batch.size(), stride, inputs.data(), weights},
              inputs.data() + plain_width());
  }

  /// Adds to the gradients of those weights, from the slopes at the inputs that forward() gave.
  void backward(const CodedRows& rows, std::span<const std::uint32_t> batch, const float* weights,
                const FloatArray& inputs, const FloatArray& slopes, float* gradients) const {
    const std::size_t stride = padded(width());
    add_wave_gradients({waved(), batch.size(), stride, inputs.data(), weights},
                       slopes.data() + plain_width(), gradients);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      for (std::size_t e = 0; e < embedded_; ++e) {
        float* sums =
            gradients + wave_weights() + rows.entries[batch[i] * embedded_ + e] * entry_width;
        const float* own = &slopes[i * stride + first_entry() + e * entry_width];
        for (std::size_t j = 0; j < entry_width; ++j) sums[j] += own[j];
      }
    }
  }

  /// The graph of append() and forward(), which gives rows x width().
  [[nodiscard]] graph::Tensor to_onnx(graph::Tensor cells, const float* weights) const {
    graph::Indicators flags;
    RobustScores scores;
    graph::CategoryTables entries;
    std::vector<std::vector<std::size_t>> places(3);
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      const Column& column = columns_[c];
      add_flags(c, column.gap,
                std::span(column.of_level)
                    .first(column.kind == Kind::indicators ? column.of_level.size() : 0),
                static_cast<std::ptrdiff_t>(waved()) - 1, flags, places[0]);
      if (column.kind == Kind::waved || column.kind == Kind::score) {
        scores.add(c, column.scale);
        places[1].push_back(column.place + (column.kind == Kind::waved ? 0 : waved()));
      }
      for (std::size_t j = 0; j < entry_width && column.kind == Kind::entry; ++j) {
        places[2].push_back(plain_width() + entries.size());
        entries.add(c, column.of_level.size(), [&](double code) {
          const std::size_t entry =
              column.place + (code >= 0 ? column.of_level[static_cast<std::size_t>(code)] : 0);
          return weights[wave_weights() + entry * entry_width + j];
        });
      }
    }
    // The spare scores are 0, but their waves count.
    for (std::size_t spare = scores_; spare < waved(); ++spare) {
      scores.add(0, {0, HUGE_VAL});
      places[1].push_back(spare);
    }
    std::vector<graph::Tensor> parts;
    if (!flags.empty()) parts.push_back(flags.of(cells));
    if (!scores.empty()) parts.push_back(drawn_in(scores.of(cells)));
    if (entries.size() > 0) parts.push_back(entries.of(cells));
    const graph::Tensor known = arranged(parts, places);
    parts = {known.columns(0, plain_width())};
    if (waved() > 0) parts.push_back(mix_waves(known.columns(0, waved()), waved(), weights));
    if (entries.size() > 0) parts.push_back(known.columns(plain_width(), entries.size()));
    return side_by_side(parts);
  }

  void state(Archive& archive) {
    archive(scores_, indicators_, entries_);
    embedded_ = 0;
    for (Column& column : columns_) {
      archive(column.kind, column.place, column.gap, column.of_level, column.scale.median,
              column.scale.spread);
      const std::size_t last = column.of_level.empty() ? 0 : std::ranges::max(column.of_level);
      const bool fits = column.kind == Kind::waved   ? column.place < scores_
                        : column.kind == Kind::score ? column.place < indicators_
                        : column.kind == Kind::entry ? column.place + last < entries_
                                                     : last <= indicators_;
      archive.require(fits && column.gap <= indicators_ && column.scale.spread > 0);
      embedded_ += column.kind == Kind::entry ? 1 : 0;
    }
    archive.require(scores_ <= columns_.size() &&
                    indicators_ <= (few_levels + 1) * columns_.size());
  }

 private:
  static constexpr std::size_t few_levels = 8;
  enum class Kind : std::uint8_t { unused, waved, score, indicators, entry };

  struct Column {
    bool is_category = false;
    Kind kind = Kind::unused;
    /// Of its score, or of its first entry, which stands for every rare or unseen category.
    std::uint32_t place = 0;
    /// 1 + the place of the indicator of a gap; 0 if there is none.
    std::uint32_t gap = 0;
    /// 1 + the place of each level's indicator, or its entry after the first; 0 if it has none.
    std::vector<std::uint32_t> of_level{};
    RobustScale scale{};
  };

  [[nodiscard]] std::size_t first_entry() const { return plain_width() + wave_outputs * waved(); }

  void fit_categories(Column& column, const std::vector<double>& cells) {
    constexpr std::size_t most_entries = 5000;
    std::vector<std::size_t> counts(column.of_level.size());
    for (const double code : cells) {
      if (code >= 0) ++counts[static_cast<std::size_t>(code)];
    }
    std::vector<std::uint32_t> order(counts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) { return counts[i]; });
    // A category with one row would only be memorised.
    std::erase_if(order, [&](std::uint32_t i) { return counts[i] < 2; });
    order.resize(std::min(order.size(), most_entries));
    column.kind = order.size() <= few_levels ? Kind::indicators : Kind::entry;
    for (std::uint32_t i = 0; i < order.size(); ++i)
      column.of_level[order[i]] = column.kind == Kind::entry ? 1 + i : ++indicators_;
    if (column.kind != Kind::entry) return;
    column.place = std::exchange(entries_, entries_ + 1 + order.size());
    ++embedded_;
  }

  /// Waves add nothing to a flag, and would cost too much on every column of a very wide table.
  void fit_numbers(Column& column, std::vector<double>& cells) {
    constexpr std::size_t most_waved = 256;
    std::ranges::sort(cells);
    if (cells.empty() || cells.front() == cells.back()) return;
    column.scale = RobustScale::of(cells);
    const bool is_flag = *std::ranges::upper_bound(cells, cells.front()) == cells.back();
    column.kind = is_flag || scores_ == most_waved ? Kind::score : Kind::waved;
    column.place = column.kind == Kind::waved ? scores_++ : indicators_++;
  }

  std::vector<Column> columns_;
  std::uint32_t scores_ = 0;
  std::uint32_t indicators_ = 0;
  std::uint32_t entries_ = 0;
  /// How many columns have entries.
  std::size_t embedded_ = 0;
};

}  // namespace moot::network
