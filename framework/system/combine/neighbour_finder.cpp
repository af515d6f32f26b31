#include "system/combine/neighbour_finder.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "data/frame.hpp"

namespace moot {

moot_block unlabelled_part(const moot_block& block, std::size_t first, std::size_t count) {
  moot_block part = block;
  part.rows = count;
  part.values += first * block.features;
  part.votes += first * block.members;
  part.degrees += first * block.members;
  if (block.given_degrees != nullptr) part.given_degrees += first * block.members;
  part.labels = nullptr;
  part.row_weights = nullptr;
  part.numbers = part.folds = nullptr;
  return part;
}

void NeighbourFinder::require_window() const {
  if (searches() && table_.put == nullptr) {
    instance_.refuse(
        "has no put(), so a measure's own 'window' cannot move; give the system the key 'window' "
        "instead");
  }
}

void NeighbourFinder::require_metric(std::uint32_t wanted) const {
  constexpr std::array names{"euclidean", "manhattan", "cosine", "mahalanobis"};
  const auto own = spec_.values.find("metric");
  if (!searches() || own == spec_.values.end()) return;
  // A distance that no measure can ask for is the neighbourhood's own notion of near.
  if (std::ranges::find(names, own->second.text) == names.end()) return;
  if (wanted >= names.size()) fail("unknown metric {}", wanted);
  if (own->second.text == names[wanted]) return;
  instance_.refuse(
      fmt::format("has the metric '{}', but a measure or the aggregator asks for '{}'; give them "
                  "all the same 'metric', or use the neighbourhood 'nearest'",
                  own->second.text, names[wanted]));
}

void NeighbourFinder::fit(const moot_block& validation, std::size_t first) {
  if (table_.fit == nullptr) return;
  moot_block part = unlabelled_part(validation, first, validation.rows - first);
  part.labels = validation.labels + first;
  if (validation.row_weights != nullptr) part.row_weights = validation.row_weights + first;
  if (validation.folds != nullptr) part.folds = validation.folds + first;
  instance_.fit(table_.fit, &part);
}

std::size_t NeighbourFinder::coordinates() const {
  const std::size_t count = table_.coordinates(instance_.self());
  if (count == 0 || count > limits::features)
    instance_.blame(
        fmt::format("gives a row {} coordinates, not 1 to {}", count, limits::features));
  return count;
}

std::vector<double> NeighbourFinder::place(const moot_block& block) const {
  std::vector<double> points(block.rows * coordinates());
  const moot_block rows = unlabelled_part(block, 0, block.rows);
  if (block.rows > 0) instance_.call(table_.place, &rows, points.data());
  if (!are_finite(points)) instance_.blame("gave a coordinate that is not finite");
  return points;
}

void NeighbourFinder::search(const moot_block& block, std::size_t points, std::size_t k,
                             const std::uint32_t* excluded, std::uint32_t* slots,
                             double* distances) const {
  if (k == 0 || block.rows == 0) return;
  const std::size_t asked = std::min(points, excluded != nullptr ? k + 1 : k);
  const Scratch<std::uint32_t> found(block.rows * asked, 0);
  const Scratch<double> apart(found.size(), 0);
  const moot_block rows = unlabelled_part(block, 0, block.rows);
  instance_.call(table_.search, &rows, asked, found.data(), apart.data());
  std::vector<std::uint32_t> sorted;
  for (std::size_t r = 0; r < block.rows; ++r) {
    const std::span<const double> own(&apart[r * asked], asked);
    sorted.assign(&found[r * asked], &found[r * asked] + asked);
    std::ranges::sort(sorted);
    if (sorted.back() >= points)
      instance_.blame(fmt::format("found the slot {}, but there are {}", sorted.back(), points));
    if (std::ranges::adjacent_find(sorted) != sorted.end())
      instance_.blame("found one neighbour twice for a row");
    if (!are_finite(own) || own[0] < 0 || !std::ranges::is_sorted(own))
      instance_.blame("gave distances that are not finite, 0 or more, and nearest first");
    for (std::size_t i = r * asked, kept = 0; kept < k; ++i) {
      if (excluded != nullptr && found[i] == excluded[r]) continue;
      slots[r * k + kept] = found[i];
      distances[r * k + kept++] = apart[i];
    }
  }
}

}  // namespace moot
