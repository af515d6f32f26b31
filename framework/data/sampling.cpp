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

RowNumbers rows_with_weight(std::span<const double> weights) {
  RowNumbers rows = first_rows(weights.size());
  std::erase_if(rows, [&](std::uint32_t r) { return !(weights[r] > 0); });
  return rows;
}

RowNumbers repeated_rows(std::span<const double> weights, Random random) {
  // Past this many copies of the average row, more would only cost time and memory.
  constexpr double most_copies = 10;
  std::vector<double> running(weights.size());
  std::partial_sum(weights.begin(), weights.end(), running.begin());
  const double total = running.empty() ? 0 : running.back();
  const double used = std::ranges::count_if(weights, [](double w) { return w > 0; });
  const double draws = total > most_copies * used ? used : std::max(used, std::round(total));

  std::vector<double> counts(weights.begin(), weights.end());
  if (draws != total ||
      !std::ranges::all_of(weights, [](double w) { return w == std::floor(w); })) {
    std::ranges::fill(counts, 0.0);
    for (auto left = static_cast<std::size_t>(draws); left > 0; --left) {
      const auto drawn = std::ranges::upper_bound(running, random.uniform() * total);
      ++counts[std::min<std::size_t>(drawn - running.begin(), counts.size() - 1)];
    }
  }
  RowNumbers rows;
  for (std::uint32_t r = 0; r < counts.size(); ++r)
    rows.insert(rows.end(), static_cast<std::size_t>(counts[r]), r);
  return rows;
}

RowNumbers resampled_rows(std::span<const double> weights, std::size_t draws, Random random) {
  RowNumbers order = rows_with_weight(weights);
  // Shuffled, so that a pattern in the order of the rows cannot meet that of the draws.
  random.shuffle(order);
  const double per_weight = draws / std::accumulate(weights.begin(), weights.end(), 0.0);
  RowNumbers rows;
  double due = random.uniform();
  for (const std::uint32_t r : order) {
    due += weights[r] * per_weight;
    rows.resize(std::min(draws, static_cast<std::size_t>(due)), r);
  }
  std::ranges::sort(rows);
  return rows;
}

}  // namespace moot
