#include "system/neighbours/index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "system/neighbours/ranking.hpp"

namespace moot {
namespace {

constexpr std::uint32_t no_slot = UINT32_MAX;
constexpr std::size_t queries_per_batch = 48;

/// A scan costs rows x columns a query, a tree about 2^columns x log(rows).
bool tree_is_faster(moot_index_shape shape) {
  return shape.window == 0 && shape.columns >= 1 && shape.columns <= 10 &&
         shape.points >= std::size_t{1500} << shape.columns;
}

void require_finite(const double* values, std::size_t count) {
  if (!std::all_of(values, values + count, [](double value) { return std::isfinite(value); })) {
    fail("neighbour search needs finite values");
  }
}

}  // namespace

PointIndex::PointIndex(moot_index_shape shape, DistanceMetric metric, const double* points)
    : shape_(shape), metric_(std::move(metric)), points_(shape.points * shape.columns) {
  if (shape.columns == 0) fail("neighbour search needs at least one feature");
  if (shape.window != 0 && shape.points > shape.window) fail("more points than the window holds");
  if (shape.points >= no_slot) fail("too many points for neighbour search");
  require_finite(points, points_.size());
  metric_.transform({points, shape.points, shape.columns}, points_.data());
  build();
}

void PointIndex::build() {
  if (metric_.is_euclidean() && tree_is_faster(shape_)) {
    tree_ = std::make_shared<KdTree>(points());
  } else {
    scan_.emplace(points(), metric_,
                  shape_.window == 0 ? Scan::Points::fixed : Scan::Points::changing);
  }
}

std::uint32_t PointIndex::add(const double* point) {
  if (shape_.window == 0) fail("only an index with a window takes more points");
  require_finite(point, shape_.columns);
  std::uint32_t slot = oldest_;
  if (shape_.points < shape_.window) {
    slot = shape_.points++;
    points_.resize(shape_.points * shape_.columns);
  } else {
    oldest_ = oldest_ + 1 == shape_.window ? 0 : oldest_ + 1;
  }
  metric_.transform({point, 1, shape_.columns}, &points_[slot * shape_.columns]);
  // The scan is centred anew as the window fills and on each lap, to follow drifting points.
  if (slot == 0 || (shape_.points < shape_.window && std::has_single_bit(slot))) {
    build();
  } else if (scan_) {
    scan_->put(slot, points().row(slot));
  }
  return slot;
}

void PointIndex::search(const double* queries, std::size_t count, std::size_t k,
                        const std::uint32_t* excluded, std::uint32_t* slots,
                        double* distances) const {
  if (k == 0) return;
  if (k + (excluded != nullptr ? 1 : 0) > shape_.points) fail("more neighbours wanted than exist");
  require_finite(queries, count * shape_.columns);
  const std::size_t batch =
      tree_ ? std::clamp<std::size_t>(count / 4, queries_per_batch, 4096) : queries_per_batch;
  parallel_chunks(count, batch, [&](std::size_t first, std::size_t rows) {
    const Scratch<double> moved(rows * shape_.columns);
    metric_.transform({queries + first * shape_.columns, rows, shape_.columns}, moved.data());
    search_batch({moved.data(), rows, shape_.columns}, k, excluded ? excluded + first : nullptr,
                 slots + first * k, distances + first * k);
  });
}

void PointIndex::search_batch(Matrix<const double> queries, std::size_t k,
                              const std::uint32_t* excluded, std::uint32_t* slots,
                              double* distances) const {
  const std::size_t wanted = k + (excluded != nullptr ? 1 : 0);
  const Scratch<std::vector<std::uint32_t>> candidates(1 + (scan_ ? queries.rows() : 0));
  for (auto& list : candidates) list.clear();
  if (scan_) scan_->candidates(points(), queries, wanted, &candidates[1]);
  // In the tree's order, each query finds the points of the last one still in the cache.
  const Scratch<std::pair<std::size_t, std::size_t>> order(queries.rows());
  const bool sorts = tree_ && queries.rows() > queries_per_batch;
  for (std::size_t q = 0; q < queries.rows(); ++q)
    order[q] = {sorts ? tree_->place_of(queries.row(q)) : 0, q};
  if (sorts) std::ranges::sort(order);

  for (const auto& [place, q] : order) {
    std::vector<std::uint32_t>& list =
        scan_ && candidates[1 + q].size() >= wanted ? candidates[1 + q] : candidates[0];
    candidates[0].clear();
    if (tree_) tree_->candidates(queries.row(q), wanted, list);
    if (list.size() < wanted) {
      list.resize(shape_.points);
      std::iota(list.begin(), list.end(), 0);
    }
    rank(queries.row(q).data(), list, k, excluded ? excluded[q] : no_slot, slots + q * k,
         distances + q * k);
  }
}

void PointIndex::rank(const double* query, const std::vector<std::uint32_t>& candidates,
                      std::size_t k, std::uint32_t excluded, std::uint32_t* slots,
                      double* distances) const {
  const Scratch<double> sums(candidates.size());
  metric_.sums(query, points(), candidates, sums.data());
  const auto size = static_cast<std::uint32_t>(shape_.points);
  const Scratch<Ranked> ranked(candidates.size());
  Ranked* end = ranked.begin();
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const std::uint32_t slot = candidates[i];
    *end = {sums[i], slot >= oldest_ ? slot - oldest_ : slot + size - oldest_};
    end += slot != excluded ? 1 : 0;
  }
  sort_nearest({ranked.begin(), end}, k);
  for (std::size_t i = 0; i < k; ++i) {
    const std::uint32_t age = ranked[i].age;
    slots[i] = age < size - oldest_ ? age + oldest_ : age - (size - oldest_);
    distances[i] = metric_.distance(ranked[i].distance);
  }
}

void PointIndex::state(Archive& archive) {
  archive(shape_.points, shape_.columns, shape_.window, oldest_, metric_, points_);
  if (!archive.loading()) return;
  archive.require(shape_.columns > 0 && shape_.columns <= limits::features &&
                  shape_.points < no_slot && points_.size() == shape_.points * shape_.columns &&
                  (shape_.window == 0 || shape_.points <= shape_.window) &&
                  (oldest_ == 0 || (oldest_ < shape_.points && shape_.points == shape_.window)) &&
                  metric_.suits(shape_.columns));
  require_finite(points_.data(), points_.size());
  build();
}

}  // namespace moot
