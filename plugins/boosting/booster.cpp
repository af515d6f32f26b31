#include "boosting/booster.hpp"

namespace moot::gbdt {
namespace {

/// Below this many rows, walking each is quicker than splitting a whole tile.
constexpr std::size_t least_for_tiles = 8;

/// A handful of rows must still be allowed a few leaves.
TreeShape for_rows(TreeShape shape, std::size_t rows) {
  constexpr std::size_t least_leaves = 4;
  shape.min_leaf = std::clamp<std::size_t>(rows / least_leaves, 1, shape.min_leaf);
  return shape;
}

}  // namespace

InputLevels levels_of(std::span<const InputColumn> inputs) {
  InputLevels levels;
  for (const InputColumn& column : inputs) {
    levels.push_back(column.type == InputType::category ? std::optional(column.levels.size())
                                                        : std::nullopt);
  }
  return levels;
}

BinnedRows BoostedTrees::bin_rows(Host host, const SharedBins& shared, const InputLevels& levels,
                                  std::span<const std::uint32_t> rows, Matrix<const double> others,
                                  std::span<const std::uint32_t> stopping) {
  BinnedRows data{.training = rows.size(), .stopping = stopping.size()};
  data.by_input.resize(levels.size() * data.stride());
  host.parallel_for(levels.size(), [&](std::size_t c) {
    const BinnedColumn& column = shared.column(c, levels[c]);
    binnings_[c] = column.binning;
    std::uint8_t* out = &data.by_input[c * data.stride()];
    for (const std::uint32_t r : rows) *out++ = column.cells[r];
    for (const std::uint32_t r : stopping) *out++ = column.binning.bin_of(others(r, c));
  });
  for (std::uint32_t c = 0; c < levels.size(); ++c) {
    const std::span<const std::uint8_t> bins(&data.by_input[c * data.stride()], rows.size());
    if (std::ranges::adjacent_find(bins, std::not_equal_to()) != bins.end())
      data.columns.push_back({c, binnings_[c].bins(), binnings_[c].is_category});
  }
  const std::size_t width = data.columns.size();
  data.by_row.resize(rows.size() * width);
  Runs(rows.size(), 50'000)
      .each(host, [&](std::size_t /*run*/, std::size_t first, std::size_t count) {
        for (std::size_t from = first; from < first + count; from += tile_rows) {
          const std::size_t end = std::min(from + tile_rows, first + count);
          for (std::size_t c = 0; c < width; ++c) {
            const std::uint8_t* bins = &data.by_input[data.columns[c].input * data.stride()];
            std::uint8_t* out = &data.by_row[c];
            for (std::size_t r = from; r < end; ++r) out[r * width] = bins[r];
          }
        }
      });
  return data;
}

void BoostedTrees::cut(std::size_t trees) {
  trees_.cut_to(trees);
  trees_.link();
  const std::vector<bool> read = trees_.columns_read(binnings_.size());
  for (std::size_t c = 0; c < read.size(); ++c) {
    if (!read[c]) binnings_[c] = {};
  }
  list_inputs_read();
}

void BoostedTrees::list_inputs_read() {
  const std::vector<bool> read = trees_.columns_read(binnings_.size());
  inputs_read_.clear();
  for (std::uint32_t c = 0; c < read.size(); ++c) {
    if (read[c]) inputs_read_.push_back(c);
  }
}

std::size_t BoostedTrees::stride_for(std::size_t rows) {
  return rows < least_for_tiles ? rows : in_tiles(rows);
}

void BoostedTrees::add_scores(Matrix<const double> rows, std::size_t count, double* scores) const {
  constexpr std::size_t cached_rows = 4 * tile_rows;
  const std::size_t stride = stride_for(rows.rows());
  if (rows.rows() < least_for_tiles) {
    const Scratch<std::uint8_t> bins(rows.columns(), 0);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      bin_row(binnings_, inputs_read_, rows.row(r), bins.data());
      trees_.add_values(bins.data(), count, stride, scores + r);
    }
    return;
  }
  const std::size_t block = std::min(stride, cached_rows);
  const Scratch<std::uint8_t> bins(rows.columns() * block);
  for (std::size_t first = 0; first < rows.rows(); first += block) {
    const Matrix<const double> some = rows.slice(first, std::min(block, rows.rows() - first));
    for (const std::uint32_t c : inputs_read_) binnings_[c].bin_column(some, c, &bins[c * block]);
    for (std::size_t t = 0; t < trees_.size(); ++t)
      trees_.add_values(t, {bins.data(), block}, in_tiles(some.rows()),
                        scores + t % count * stride + first);
  }
}

void BoostedTrees::state(Archive& archive) {
  const std::size_t inputs = binnings_.size();
  archive(binnings_);
  archive.require(binnings_.size() == inputs);
  trees_.state(archive, inputs);
  if (archive.loading()) list_inputs_read();
}

Booster::Booster(Host host, const BinnedRows& data, LogLoss loss, const TreeShape& shape,
                 double row_share, std::uint64_t seed, BoostedTrees& trees)
    : loss_(std::move(loss)),
      grower_(host, data, for_rows(shape, data.training)),
      row_share_(row_share),
      seed_(seed),
      trees_(trees.trees_),
      sums_(data.training) {}

/// Each row is drawn on its own, by 16 random bits.
void Booster::draw_rows() {
  if (row_share_ == 1 && drawn_ > 0) return;
  Random random(seed_, round_);
  const auto bound = static_cast<std::uint64_t>(row_share_ * 0x10000);
  const std::span<std::uint8_t> is_drawn = grower_.is_drawn();
  std::size_t count = 0;
  for (std::size_t first = 0; first < is_drawn.size(); first += 4) {
    std::uint64_t bits = random.next();
    for (std::size_t r = first; r < std::min(first + 4, is_drawn.size()); ++r, bits >>= 16) {
      const std::size_t one = (bits & 0xFFFF) < bound ? 1 : 0;
      is_drawn[r] = 255 * one;
      count += one;
    }
  }
  if (count == 0) is_drawn.back() = 255;
  drawn_ = std::max<std::size_t>(count, 1);
}

void Booster::add_round() {
  ++round_;
  loss_.find_gradients();
  draw_rows();
  for (std::size_t k = 0; k < loss_.scores(); ++k) {
    const auto [gradient_unit, hessian_unit] = loss_.sums_for(k, sums_.data());
    grower_.grow(drawn_, sums_.data(), gradient_unit, hessian_unit, Random(seed_, round_, k),
                 trees_, loss_.score(k).data());
  }
}

}  // namespace moot::gbdt
