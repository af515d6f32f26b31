#include "system/team/draws.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace moot {

std::size_t draw_stream_row(const RowRule& rule, Random random) {
  // In a large bootstrap sample, a row's count is Poisson with the mean 1.
  const double mean = rule.kind == RowRule::Kind::poisson ? rule.amount : 1;
  double chance = std::exp(-mean);
  std::size_t count = 0;
  for (double left = random.uniform(); left >= chance && chance > 0; chance *= mean / ++count)
    left -= chance;
  return count;
}

std::vector<double> draw_rows(const RowRule& rule, RowNumbers available,
                              std::span<const std::int32_t> labels, Random random) {
  using enum RowRule::Kind;
  std::vector<double> counts(labels.size());
  const std::size_t n = available.size();
  if (rule.kind == bootstrap) {
    for (std::size_t i = 0; i < n; ++i) ++counts[available[random.below(n)]];
    return counts;
  }
  if (rule.kind == poisson) {
    for (const std::uint32_t row : available)
      counts[row] = draw_stream_row(rule, Random(random.next()));
    // A classifier needs a row to train on.
    if (n > 0 && std::ranges::max(counts) == 0) counts[available[random.below(n)]] = 1;
    return counts;
  }
  if (rule.kind == balanced) {
    std::map<std::int32_t, RowNumbers> by_class;
    for (const std::uint32_t row : available) by_class[labels[row]].push_back(row);
    std::size_t rarest = n;
    for (const auto& [label, rows] : by_class) rarest = std::min(rarest, rows.size());
    for (const auto& [label, rows] : by_class) {
      for (std::size_t i = 0; i < rarest; ++i) ++counts[rows[random.below(rows.size())]];
    }
    return counts;
  }
  if (rule.kind != all) random.shuffle(available);
  double most = n;
  if (rule.kind == at_most) most = rule.amount;
  if (rule.kind == fraction) most = std::max(1.0, std::round(rule.amount * n));
  std::map<std::int32_t, std::size_t> of_class;
  for (std::size_t i = 0; i < n && i < most; ++i) {
    if (rule.kind == per_class && ++of_class[labels[available[i]]] > rule.amount) continue;
    counts[available[i]] = 1;
  }
  return counts;
}

RowSample draw_sample(std::span<const std::int32_t> labels, std::span<const double> weights,
                      std::size_t most, Random random) {
  // Every class may have a quarter of what an equal division would give it.
  constexpr std::size_t equal_over_least = 4;
  if (labels.size() <= most) return {first_rows(labels.size())};
  std::map<std::int32_t, RowNumbers> of_class;
  double used = 0;
  for (std::uint32_t r = 0; r < labels.size(); ++r) {
    // A weight that is wrong stays in, to be refused.
    if (!weights.empty() && weights[r] == 0) continue;
    of_class[labels[r]].push_back(r);
    ++used;
  }
  if (used == 0) return {first_rows(most)};
  const double share = std::min(1.0, most / used);
  const std::size_t least = 1 + most / (equal_over_least * of_class.size());
  std::vector<double> factors(labels.size());
  for (auto& [label, rows] : of_class) {
    const double own = share * rows.size();
    const auto count = std::max<std::size_t>(std::lround(own), std::min(least, rows.size()));
    for (std::size_t i = 0; i < count; ++i) {
      std::swap(rows[i], rows[i + random.below(rows.size() - i)]);
      factors[rows[i]] = count > own + 0.5 ? own / count : 1;
    }
  }
  RowSample sample{rows_with_weight(factors)};
  if (std::ranges::count(factors, 1.0) < std::ssize(sample.rows))
    sample.factors = picked(factors, sample.rows);
  return sample;
}

void thin_light_rows(std::vector<double>& counts, std::span<const double> row_weights,
                     Random random) {
  const double mean = std::accumulate(row_weights.begin(), row_weights.end(), 0.0) /
                      std::ranges::count_if(row_weights, [](double weight) { return weight > 0; });
  std::vector<double> thinned = counts;
  bool keeps_some = false;
  for (std::size_t r = 0; r < row_weights.size(); ++r) {
    const double share = row_weights[r] / mean;
    if (share < 1) thinned[r] = random.uniform() < share ? counts[r] / share : 0;
    keeps_some = keeps_some || thinned[r] > 0;
  }
  if (keeps_some) counts = std::move(thinned);
}

std::vector<std::uint32_t> draw_columns(const FeatureRule& rule, std::vector<std::uint32_t> columns,
                                        Random random) {
  const std::size_t d = columns.size();
  std::size_t count = d;
  if (rule.kind == FeatureRule::Kind::at_most) count = std::lround(rule.amount);
  if (rule.kind == FeatureRule::Kind::fraction) count = std::max(1L, std::lround(rule.amount * d));
  if (rule.kind == FeatureRule::Kind::sqrt && d > 1) {
    count = std::clamp<std::size_t>(std::lround(std::sqrt(d)), 1, d - 1);
  }
  if (count >= d) return columns;
  random.shuffle(columns);
  columns.resize(count);
  std::ranges::sort(columns);
  return columns;
}

}  // namespace moot
