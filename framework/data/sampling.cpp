#include "data/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace moot {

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
