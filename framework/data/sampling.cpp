#include "data/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace moot {
namespace {

/// The rows of each key, in order of key, each list shuffled.
std::vector<RowNumbers> shuffled_by(std::span<const std::int32_t> keys, Random& random) {
  std::map<std::int32_t, RowNumbers> by_key;
  for (std::uint32_t r = 0; r < keys.size(); ++r) by_key[keys[r]].push_back(r);
  std::vector<RowNumbers> lists;
  for (auto& [key, rows] : by_key) {
    random.shuffle(rows);
    lists.push_back(std::move(rows));
  }
  return lists;
}

/// Largest group first, each to the fold that so far holds the least of its classes.
std::vector<std::uint32_t> grouped_folds(std::span<const std::int32_t> labels,
                                         std::span<const std::int32_t> groups, std::size_t folds,
                                         Random& random) {
  std::vector<RowNumbers> lists = shuffled_by(groups, random);
  random.shuffle(lists);
  std::ranges::stable_sort(lists, std::greater(), &RowNumbers::size);
  const std::size_t classes = std::ranges::max(labels) + 1;
  std::vector<double> totals(classes);
  for (const std::int32_t label : labels) ++totals[label];

  std::vector<double> shares(folds * classes);
  std::vector<std::size_t> sizes(folds);
  std::vector<std::uint32_t> assigned(labels.size());
  for (const RowNumbers& group : lists) {
    const auto crowding = [&](std::size_t fold) {
      double sum = 0;
      for (const std::uint32_t r : group)
        sum += shares[fold * classes + labels[r]] / totals[labels[r]];
      return std::pair(sum, sizes[fold]);
    };
    const std::uint32_t fold = std::ranges::min(first_rows(folds), {}, crowding);
    sizes[fold] += group.size();
    for (const std::uint32_t r : group) {
      assigned[r] = fold;
      shares[fold * classes + labels[r]] += 1 / totals[labels[r]];
    }
  }
  return assigned;
}

}  // namespace

std::vector<std::uint32_t> assign_folds(std::span<const std::int32_t> labels,
                                        std::span<const std::int32_t> groups, std::size_t folds,
                                        Random random) {
  if (!groups.empty()) return grouped_folds(labels, groups, folds, random);
  std::vector<std::uint32_t> assigned(labels.size());
  std::size_t dealt = 0;
  for (const RowNumbers& rows : shuffled_by(labels, random)) {
    for (const std::uint32_t r : rows) assigned[r] = dealt++ % folds;
  }
  return assigned;
}

std::vector<std::uint32_t> assign_holdout(std::span<const std::int32_t> labels,
                                          std::span<const std::int32_t> groups, double fraction,
                                          Random random) {
  std::vector<std::uint32_t> held(labels.size());
  std::vector<RowNumbers> lists = shuffled_by(groups.empty() ? labels : groups, random);
  if (!groups.empty()) random.shuffle(lists);
  std::size_t seen = 0;
  std::size_t taken = 0;
  for (RowNumbers& rows : lists) {
    std::size_t take = 0;
    if (groups.empty()) {
      seen += rows.size();
      const auto due = static_cast<std::size_t>(std::llround(fraction * seen));
      take = std::min(due - std::min(due, taken), rows.size() - 1);
    } else if (taken < fraction * labels.size() && &rows != &lists.back()) {
      take = rows.size();
    }
    for (std::size_t i = 0; i < take; ++i) held[rows[i]] = 1;
    taken += take;
  }
  return held;
}

RowNumbers rows_in(std::span<const std::uint32_t> parts, std::uint32_t part) {
  RowNumbers rows = first_rows(parts.size());
  std::erase_if(rows, [&](std::uint32_t r) { return parts[r] != part; });
  return rows;
}

RowNumbers rows_outside(std::span<const std::uint32_t> parts, std::uint32_t part) {
  RowNumbers rows = first_rows(parts.size());
  std::erase_if(rows, [&](std::uint32_t r) { return parts[r] == part; });
  return rows;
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

std::vector<double> resample(const std::vector<double>& weights, Random random) {
  std::vector<double> running(weights.size());
  std::partial_sum(weights.begin(), weights.end(), running.begin());
  std::vector<double> counts(weights.size());
  for (auto left = std::llround(running.back()); left > 0; --left) {
    const auto drawn = std::ranges::upper_bound(running, random.uniform() * running.back());
    ++counts[std::min<std::size_t>(drawn - running.begin(), counts.size() - 1)];
  }
  return counts;
}

std::vector<std::uint32_t> draw_columns(const FeatureRule& rule, std::vector<std::uint32_t> columns,
                                        Random random) {
  const std::size_t d = columns.size();
  std::size_t count = d;
  if (rule.kind == FeatureRule::Kind::at_most) count = rule.count;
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
