#include "boosting/grower.hpp"

#include <cstring>

namespace moot::gbdt {

Grower::Grower(Host host, const BinnedRows& data, const TreeShape& shape)
    : host_(host),
      data_(data),
      shape_(shape),
      rows_{std::vector<std::uint8_t>(data.stride()), std::vector<std::uint8_t>(data.stride())},
      counter_(host, data) {}

void Grower::choose_columns(Random& random) {
  const std::size_t all = data_.columns.size();
  chosen_.resize(all);
  std::iota(chosen_.begin(), chosen_.end(), 0);
  random.shuffle(chosen_);
  chosen_.resize(std::min<std::size_t>(all, std::ceil(shape_.column_share * all)));
  std::ranges::sort(chosen_);
  const std::size_t kept = std::min(chosen_.size(), shape_.most_columns);
  histograms_.resize(std::max(chosen_.size(), kept * shape_.leaves) * histogram_stride);
}

/// Of very many columns, a tree goes on with those that split its root best.
void Grower::keep_best_columns() {
  std::vector<std::pair<float, std::size_t>> order;
  order.reserve(chosen_.size());
  for (std::size_t c = 0; c < chosen_.size(); ++c)
    order.emplace_back(-best_split(leaves_[0], c, 1, nullptr).gain, c);
  std::ranges::nth_element(order, order.begin() + shape_.most_columns);
  order.resize(shape_.most_columns);
  std::ranges::sort(order, {}, &std::pair<float, std::size_t>::second);
  for (std::size_t c = 0; c < order.size(); ++c) {
    chosen_[c] = chosen_[order[c].second];
    std::memmove(&histograms_[c * histogram_stride],
                 &histograms_[order[c].second * histogram_stride],
                 data_.columns[chosen_[c]].bins * sizeof(Sums));
  }
  chosen_.resize(order.size());
}

bool Grower::may_split(const Leaf& leaf) const {
  return leaf.count >= 2 * shape_.min_leaf && leaf.depth < shape_.depth;
}

void Grower::find_split(Leaf& leaf, Random& random) const {
  leaf.best = best_split(leaf, 0, chosen_.size(), shape_.random_thresholds ? &random : nullptr);
}

Candidate Grower::best_split(const Leaf& leaf, std::size_t first, std::size_t count,
                             Random* random) const {
  constexpr double least_hessian = 1e-3;
  if (!may_split(leaf)) return {};
  SplitRule rule = rule_;
  const double of_rows = (shape_.min_leaf - 0.5) * hessian_of(leaf.total) / leaf.count;
  rule.least_hessian = static_cast<std::int32_t>(
      std::clamp(std::max(of_rows, least_hessian / rule.hessian_unit), 1.0, 2e9));
  SplitSearch search(rule, leaf.total, leaf.count, random);
  for (std::size_t c = first; c < first + count; ++c) {
    const BinnedRows::Column& column = data_.columns[chosen_[c]];
    const std::span<const Sums> histogram(leaf.histogram + c * histogram_stride, column.bins);
    column.is_category ? search.try_category(column.input, histogram)
                       : search.try_number(column.input, histogram, sign_of(column.input));
  }
  return search.best();
}

std::size_t Grower::move_rows(const Candidate& best, std::uint8_t leaf, std::uint8_t new_leaf) {
  Split split = best.split;
  split.leaf = leaf;
  const std::uint8_t* bins = &data_.by_input[split.column * data_.stride()];
  std::array<std::size_t, Runs::most> moved{};
  Runs(data_.stride(), rows_per_task)
      .each(host_, [&](std::size_t run, std::size_t first, std::size_t count) {
        moved[run] = split_rows(split, new_leaf, &best.staying, bins + first, count,
                                rows_.leaf.data() + first, rows_.is_drawn.data() + first);
      });
  return std::accumulate(moved.begin(), moved.end(), std::size_t{0});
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
  moves.count = move_rows(stays.best, leaf, leaves_.size() - 1);
  stays.count -= moves.count;
  if (leaves_.size() == shape_.leaves || stays.depth == shape_.depth) {
    stays.best = {};
    return;
  }
  Leaf& smaller = stays.count < moves.count ? stays : moves;
  Leaf& larger = stays.count < moves.count ? moves : stays;
  larger.histogram = stays.histogram;
  smaller.histogram = &histograms_[(leaves_.size() - 1) * chosen_.size() * histogram_stride];
  if (may_split(larger)) {
    counter_.fill(rows_, &smaller - leaves_.data(), smaller.count, sums_, chosen_,
                  smaller.histogram);
    counter_.merge(chosen_, larger.histogram, smaller.histogram, std::minus());
  }
  find_split(stays, random);
  find_split(moves, random);
}

void Grower::grow(std::size_t count, const Sums* sums, float gradient_unit, float hessian_unit,
                  Random random, TreeList& trees, double* scores) {
  constexpr float least_l2 = 1e-9F;
  sums_ = sums;
  rule_ = {gradient_unit, hessian_unit, std::max<float>(shape_.l2, least_l2)};
  choose_columns(random);
  leaves_.reserve(shape_.leaves);
  leaves_.assign(1, {.count = count, .histogram = histograms_.data()});
  counter_.fill(rows_, 0, count, sums, chosen_, histograms_.data());
  leaves_[0].total = std::accumulate(histograms_.data(),
                                     histograms_.data() + data_.columns[chosen_[0]].bins, Sums{0});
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
  Runs(data_.stride(), rows_per_task / 8)
      .each(host_, [&](std::size_t /*run*/, std::size_t first, std::size_t rows) {
        double wide[TreeList::most_leaves];
        std::ranges::copy(values, wide);
        std::uint8_t* __restrict leaves = rows_.leaf.data();
#pragma GCC unroll 8
        for (std::size_t r = first; r < first + rows; ++r) scores[r] += wide[leaves[r]];
        // The next tree starts with every row in its root.
        std::fill_n(leaves + first, rows, 0);
      });
}

}  // namespace moot::gbdt
