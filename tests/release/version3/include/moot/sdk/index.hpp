// The host's exact neighbour search, over points of a component's own.
#pragma once

#include <algorithm>
#include <memory>

#include "moot/sdk/archive.hpp"
#include "moot/sdk/matrix.hpp"
#include "moot/sdk/parameter.hpp"
#include "moot/sdk/setup.hpp"

namespace moot {

inline Parameter metric_parameter() {
  return Parameter::choice("metric", {"euclidean", "manhattan", "cosine", "mahalanobis"},
                           "the distance between rows");
}

inline std::uint32_t metric_of(const Setup& setup) {
  if (setup.is("metric", "manhattan")) return MOOT_MANHATTAN;
  if (setup.is("metric", "cosine")) return MOOT_COSINE;
  return setup.is("metric", "mahalanobis") ? MOOT_MAHALANOBIS : MOOT_EUCLIDEAN;
}

/// Call build(), or load it through state(), before anything else.
class Index {
 public:
  explicit Index(Host host) : host_(&host.abi()), index_(nullptr, host_->index_destroy) {}

  /// Point i takes slot i. With a `window`, which the points must fit, add() can follow.
  void build(Matrix<const double> points, std::uint32_t metric = MOOT_EUCLIDEAN,
             std::size_t window = 0) {
    moot_index* made = nullptr;
    detail::call(host_->index_create, moot_index_shape{points.rows(), points.columns(), window},
                 metric, points.data(), &made);
    index_.reset(made);
  }

  [[nodiscard]] moot_index_shape shape() const { return host_->index_shape(index_.get()); }
  [[nodiscard]] std::size_t size() const { return shape().points; }

  /// `k`, or as many neighbours as there are.
  [[nodiscard]] std::size_t available(std::size_t k,
                                      const std::uint32_t* excluded = nullptr) const {
    const std::size_t points = size();
    return std::min(k, excluded != nullptr && points > 0 ? points - 1 : points);
  }

  /// Fills queries x k slots and distances, nearest first. `excluded` has one slot per query.
  void search(Matrix<const double> queries, std::size_t k, std::uint32_t* slots, double* distances,
              const std::uint32_t* excluded = nullptr) const {
    detail::call(host_->index_search, index_.get(), queries.data(), queries.rows(), k, excluded,
                 slots, distances);
  }

  /// Returns the point's slot: the next free one, or that of the oldest point.
  std::uint32_t add(std::span<const double> point) {
    std::uint32_t slot = 0;
    detail::call(host_->index_add, index_.get(), point.data(), &slot);
    return slot;
  }

  void state(Archive& archive) {
    std::string bytes;
    if (!archive.loading()) {
      const moot_writer writer = Archive::appender(bytes);
      detail::call(host_->index_save, index_.get(), &writer);
    }
    archive(bytes);
    if (archive.loading()) {
      moot_index* loaded = nullptr;
      detail::call(host_->index_load, moot_bytes{bytes.data(), bytes.size()}, &loaded);
      index_.reset(loaded);
    }
  }

 private:
  const moot_host* host_;
  std::unique_ptr<moot_index, void (*)(moot_index*)> index_;
};

}  // namespace moot
