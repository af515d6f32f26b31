// Exact nearest-neighbour search. Whatever finds the candidates, the answer is that of a plain
// double-precision search, ordered by (distance, age).
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "moot/abi/host.h"
#include "moot/sdk/archive.hpp"
#include "system/neighbours/kd_tree.hpp"
#include "system/neighbours/metric.hpp"
#include "system/neighbours/scan.hpp"

namespace moot {

class PointIndex {
 public:
  PointIndex() = default;
  /// Implements moot_host.index_create.
  PointIndex(moot_index_shape shape, std::uint32_t metric, const double* points)
      : PointIndex(shape, DistanceMetric(metric, {points, shape.points, shape.columns}), points) {}
  PointIndex(moot_index_shape shape, DistanceMetric metric, const double* points);

  [[nodiscard]] moot_index_shape shape() const { return shape_; }
  /// Implements moot_host.index_search.
  void search(const double* queries, std::size_t count, std::size_t k,
              const std::uint32_t* excluded, std::uint32_t* slots, double* distances) const;
  /// Implements moot_host.index_add.
  std::uint32_t add(const double* point);

  /// Saves the points, and rebuilds the rest.
  void state(Archive& archive);

 private:
  [[nodiscard]] Matrix<const double> points() const {
    return {points_.data(), shape_.points, shape_.columns};
  }
  void build();
  void search_batch(Matrix<const double> queries, std::size_t k, const std::uint32_t* excluded,
                    std::uint32_t* slots, double* distances) const;
  void rank(const double* query, const std::vector<std::uint32_t>& candidates, std::size_t k,
            std::uint32_t excluded, std::uint32_t* slots, double* distances) const;

  moot_index_shape shape_{};
  DistanceMetric metric_;
  /// The points are stored after the metric's transform.
  std::vector<double> points_;
  /// The slot of the oldest point, once the window is full.
  std::uint32_t oldest_ = 0;
  std::shared_ptr<const KdTree> tree_;
  std::optional<Scan> scan_;
};

}  // namespace moot
