#include "boosting/grower.hpp"

#include <cstring>

namespace moot::gbdt {
namespace {

/// A leaf's rows lie scattered, so each is asked for this many rows before its turn.
constexpr std::size_t rows_ahead = 24;

/// Adds some rows to the histograms of N columns, which a row's bins reach in one cache line.
template <std::size_t N, class Chosen>
void count_columns(std::span<const std::uint32_t> rows, const Sums* __restrict sums,
                   const std::uint8_t* __restrict bins, std::size_t width, const Chosen* chosen,
                   Sums* histogram) {
  std::size_t columns[N];
  Sums* starts[N];
  for (std::size_t c = 0; c < N; ++c) {
    columns[c] = chosen[c].column;
    starts[c] = histogram + chosen[c].start;
  }
  for (const std::uint32_t& r : rows) {
    __builtin_prefetch(bins + (&r)[rows_ahead] * width + columns[N - 1]);
    __builtin_prefetch(sums + (&r)[rows_ahead]);
    const std::uint8_t* row = bins + r * width;
    const Sums value = sums[r];
#pragma GCC unroll 8
    for (std::size_t c = 0; c < N; ++c) starts[c][row[columns[c]]] += value;
  }
}

/// The same for up to eight neighbouring columns, whose bins are then read as one word.
template <std::size_t N, class Chosen>
void count_neighbours(std::span<const std::uint32_t> rows, const Sums* __restrict sums,
                      const std::uint8_t* __restrict bins, std::size_t width, const Chosen* chosen,
                      Sums* histogram) {
  Sums* starts[N];
  for (std::size_t c = 0; c < N; ++c) starts[c] = histogram + chosen[c].start;
  bins += chosen[0].column;
  for (const std::uint32_t& r : rows) {
    __builtin_prefetch(bins + (&r)[rows_ahead] * width + N - 1);
    __builtin_prefetch(sums + (&r)[rows_ahead]);
    std::uint64_t word = 0;
    std::memcpy(&word, bins + r * width, sizeof word);
    const Sums value = sums[r];
#pragma GCC unroll 8
    for (std::size_t c = 0; c < N; ++c) starts[c][word >> 8 * c & 0xFF] += value;
  }
}

}  // namespace

Grower::Grower(Host host, const BinnedRows& data, const TreeShape& shape)
    : host_(host),
      data_(data),
      shape_(shape),
      shuffled_columns_(data.columns.size()),
      staying_(data.training),
      moving_(data.training) {
  std::iota(shuffled_columns_.begin(), shuffled_columns_.end(), 0);
}

void Grower::choose_columns(Random& random) {
  const std::size_t all = shuffled_columns_.size();
  const std::size_t count = std::min<std::size_t>(all, std::ceil(shape_.column_share * all));
  std::iota(shuffled_columns_.begin(), shuffled_columns_.end(), 0);
  random.shuffle(shuffled_columns_);
  std::sort(shuffled_columns_.begin(), shuffled_columns_.begin() + count);
  chosen_.clear();
  histogram_size_ = 0;
  for (const std::uint32_t column : std::span(shuffled_columns_).first(count)) {
    chosen_.push_back({column, static_cast<std::uint32_t>(histogram_size_)});
    histogram_size_ += data_.columns[column].bins;
  }
  const std::size_t widest = std::min(histogram_size_, shape_.most_columns * Binning::most_bins);
  histograms_.resize(std::max({histograms_.size(), histogram_size_, widest * shape_.leaves}));
}

/// Of very many columns, a tree goes on with those that split its root best.
void Grower::keep_best_columns() {
  std::vector<std::pair<float, std::size_t>> order;
  order.reserve(chosen_.size());
  for (std::size_t c = 0; c < chosen_.size(); ++c)
    order.emplace_back(-best_split(leaves_[0], {&chosen_[c], 1}, nullptr).gain, c);
  std::ranges::nth_element(order, order.begin() + shape_.most_columns);
  order.resize(shape_.most_columns);
  std::ranges::sort(order, {}, &std::pair<float, std::size_t>::second);
  histogram_size_ = 0;
  for (std::size_t c = 0; c < order.size(); ++c) {
    const Chosen kept = chosen_[order[c].second];
    const std::size_t bins = data_.columns[kept.column].bins;
    std::memmove(&histograms_[histogram_size_], &histograms_[kept.start], bins * sizeof(Sums));
    chosen_[c] = {kept.column, static_cast<std::uint32_t>(histogram_size_)};
    histogram_size_ += bins;
  }
  chosen_.resize(order.size());
}

void Grower::count_rows(std::span<const std::uint32_t> rows, std::span<const Chosen> columns,
                        Sums* histogram) const {
  // A block's rows stay in the cache while one group of columns after another is counted.
  constexpr std::size_t block = 2048;
  static constexpr std::array apart = {count_columns<1, Chosen>, count_columns<2, Chosen>,
                                       count_columns<3, Chosen>, count_columns<4, Chosen>,
                                       count_columns<5, Chosen>};
  static constexpr std::array together = {count_neighbours<1, Chosen>, count_neighbours<2, Chosen>,
                                          count_neighbours<3, Chosen>, count_neighbours<4, Chosen>,
                                          count_neighbours<5, Chosen>, count_neighbours<6, Chosen>,
                                          count_neighbours<7, Chosen>, count_neighbours<8, Chosen>};
  const bool are_neighbours = columns.back().column - columns[0].column + 1 == columns.size();
  const auto* counters = are_neighbours ? together.data() : apart.data();
  const std::size_t group = are_neighbours ? together.size() : apart.size();
  const std::size_t width = data_.columns.size();
  std::fill(histogram + columns[0].start,
            histogram + columns.back().start + data_.columns[columns.back().column].bins, 0);
  for (std::size_t first = 0; first < rows.size(); first += block) {
    const auto some = rows.subspan(first, std::min(block, rows.size() - first));
    for (std::size_t c = 0; c < columns.size(); c += group) {
      counters[std::min(group, columns.size() - c) - 1](some, sums_, data_.by_row.data(), width,
                                                        &columns[c], histogram);
    }
  }
}

/// Many rows are cut into runs, whose histograms must then be added up. Fewer are worth two tasks
/// only without that, so each takes half of the columns.
void Grower::fill_histogram(const Leaf& leaf) {
  constexpr std::size_t cells_per_run = 200'000;
  constexpr std::size_t cells_per_half = 25'000;
  const std::span<const std::uint32_t> rows(rows_.data() + leaf.first, leaf.count);
  const Runs runs(leaf.count,
                  std::max(cells_per_run / (chosen_.size() + 1), 8 * Binning::most_bins));
  if (const std::size_t half = chosen_.size() / 2;
      runs.count == 1 && leaf.count * half >= cells_per_half) {
    return host_.parallel_for(2, [&](std::size_t i) {
      count_rows(rows, i == 0 ? std::span(chosen_).first(half) : std::span(chosen_).subspan(half),
                 leaf.histogram);
    });
  }
  partial_histograms_.resize(
      std::max(partial_histograms_.size(), (runs.count - 1) * histogram_size_));
  const auto partial = [&](std::size_t run) {
    return run == 0 ? leaf.histogram : partial_histograms_.data() + (run - 1) * histogram_size_;
  };
  runs.each(host_, [&](std::size_t run, std::size_t first, std::size_t count) {
    count_rows(rows.subspan(first, count), chosen_, partial(run));
  });
  for (std::size_t run = 1; run < runs.count; ++run)
    std::transform(leaf.histogram, leaf.histogram + histogram_size_, partial(run), leaf.histogram,
                   std::plus());
}

bool Grower::may_split(const Leaf& leaf) const {
  return leaf.count >= 2 * shape_.min_leaf && leaf.depth < shape_.depth;
}

void Grower::find_split(Leaf& leaf, Random& random) const {
  leaf.best = best_split(leaf, chosen_, shape_.random_thresholds ? &random : nullptr);
}

Candidate Grower::best_split(const Leaf& leaf, std::span<const Chosen> columns,
                             Random* random) const {
  constexpr double least_hessian = 1e-3;
  if (!may_split(leaf)) return {};
  SplitRule rule = rule_;
  const double of_rows = (shape_.min_leaf - 0.5) * hessian_of(leaf.total) / leaf.count;
  rule.least_hessian = static_cast<std::int32_t>(
      std::clamp(std::max(of_rows, least_hessian / rule.hessian_unit), 1.0, 2e9));
  SplitSearch search(rule, leaf.total, leaf.count, random);
  for (const auto [place, start] : columns) {
    const BinnedRows::Column& column = data_.columns[place];
    const std::span<const Sums> histogram(leaf.histogram + start, column.bins);
    column.is_category ? search.try_category(column.input, histogram)
                       : search.try_number(column.input, histogram, sign_of(column.input));
  }
  return search.best();
}

std::size_t Grower::partition(const Leaf& leaf) {
  constexpr std::size_t rows_per_task = 16'000;
  std::array<std::uint8_t, Binning::most_bins> moves{};
  for (std::size_t bin = 0; bin < moves.size(); ++bin)
    moves[bin] = leaf.best.split.moves(bin, &leaf.best.staying);
  const std::uint8_t* bins = &data_.by_input[leaf.best.split.column * data_.stride()];
  std::uint32_t* rows = rows_.data() + leaf.first;
  const Runs runs(leaf.count, rows_per_task);
  std::array<std::size_t, Runs::most + 1> moved_before{};
  runs.each(host_, [&](std::size_t run, std::size_t first, std::size_t count) {
    // Alone, it can keep the rows that stay where they are. Both sides are written, with no branch.
    std::uint32_t* staying = runs.count == 1 ? rows : staying_.data() + first;
    std::uint32_t* moving = moving_.data() + first;
    std::size_t moved = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t r = rows[first + i];
      staying[i - moved] = moving[moved] = r;
      moved += moves[bins[r]];
    }
    moved_before[run + 1] = moved;
  });
  std::partial_sum(moved_before.begin(), moved_before.end(), moved_before.begin());
  const std::size_t stay = leaf.count - moved_before.back();
  runs.each(host_, [&](std::size_t run, std::size_t first, std::size_t count) {
    const std::size_t moved = moved_before[run + 1] - moved_before[run];
    if (runs.count > 1)
      std::copy_n(staying_.data() + first, count - moved, rows + first - moved_before[run]);
    std::copy_n(moving_.data() + first, moved, rows + stay + moved_before[run]);
  });
  return stay;
}

double Grower::step_of(const Leaf& leaf) const {
  return std::clamp(rule_.step(leaf.total), leaf.lowest, leaf.highest);
}

void Grower::split(std::size_t leaf, Random& random) {
  Leaf& stays = leaves_[leaf];
  Leaf& moves = leaves_.emplace_back(Leaf{.depth = ++stays.depth,
                                          .total = stays.total - stays.best.stays,
                                          .lowest = stays.lowest,
                                          .highest = stays.highest});
  stays.total = stays.best.stays;
  // All later leaves keep to their side of the middle, so that no other split can undo the order.
  if (const int sign = sign_of(stays.best.split.column); sign != 0)
    (sign > 0 ? stays : moves).highest = (sign > 0 ? moves : stays).lowest =
        std::midpoint(step_of(stays), step_of(moves));
  if (leaves_.size() == shape_.leaves || stays.depth == shape_.depth) {
    stays.best = {};
    return;
  }
  const std::size_t count = partition(stays);
  moves.first = stays.first + count;
  moves.count = std::exchange(stays.count, count) - count;
  Leaf& smaller = stays.count < moves.count ? stays : moves;
  Leaf& larger = stays.count < moves.count ? moves : stays;
  larger.histogram = stays.histogram;
  smaller.histogram = histograms_.data() + (leaves_.size() - 1) * histogram_size_;
  if (may_split(larger)) {
    fill_histogram(smaller);
    std::transform(larger.histogram, larger.histogram + histogram_size_, smaller.histogram,
                   larger.histogram, std::minus());
  }
  find_split(stays, random);
  find_split(moves, random);
}

void Grower::grow(std::span<const std::uint32_t> rows, const Sums* sums, float gradient_unit,
                  float hessian_unit, Random random, TreeList& trees) {
  constexpr float least_l2 = 1e-9F;
  sums_ = sums;
  rule_ = {gradient_unit, hessian_unit, std::max<float>(shape_.l2, least_l2)};
  rows_.resize(rows.size() + rows_ahead);
  std::ranges::copy(rows, rows_.begin());
  choose_columns(random);
  leaves_.reserve(shape_.leaves);
  leaves_.assign(1, {.count = rows.size(), .histogram = histograms_.data()});
  fill_histogram(leaves_[0]);
  leaves_[0].total = std::accumulate(
      histograms_.data(), histograms_.data() + data_.columns[chosen_[0].column].bins, Sums{0});
  if (chosen_.size() > shape_.most_columns) keep_best_columns();
  find_split(leaves_[0], random);

  std::vector<Split> splits;
  std::vector<BinSet> sets;
  while (leaves_.size() < shape_.leaves) {
    const auto best =
        std::ranges::max_element(leaves_, {}, [](const Leaf& leaf) { return leaf.best.gain; });
    if (best->best.gain <= 0) break;
    Split& made = splits.emplace_back(best->best.split);
    made.leaf = best - leaves_.begin();
    gains_.resize(data_.by_input.size() / data_.stride());
    gains_[made.column] += best->best.gain;
    if (made.set != 0) sets.push_back(best->best.staying);
    made.set *= sets.size();
    split(made.leaf, random);
  }
  std::vector<float> values;
  values.reserve(leaves_.size());
  for (const Leaf& leaf : leaves_)
    values.push_back(static_cast<float>(shape_.rate * step_of(leaf)));
  trees.add(splits, sets, values);
}

}  // namespace moot::gbdt
