#include "neighbours/kd_tree.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nanoflann.hpp>

namespace moot {
namespace {

/// The interface through which nanoflann reads points.
struct TreePoints {
  std::vector<double> values;
  std::size_t columns;

  [[nodiscard]] std::size_t kdtree_get_point_count() const { return values.size() / columns; }
  [[nodiscard]] double kdtree_get_pt(std::size_t point, std::size_t column) const {
    return values[point * columns + column];
  }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }
};

/// A nanoflann result set that keeps ties. Its reach is a little past the k-th distance, to cover
/// the rounding in the tree's bounds.
class NearestWithTies {
 public:
  struct Seen {
    double distance;
    std::uint32_t point;
  };

  NearestWithTies(std::span<double> best, std::vector<Seen>& seen) : best_(best), seen_(seen) {
    seen_.clear();
  }

  bool addPoint(double distance, std::uint32_t point) {
    seen_.push_back({distance, point});
    // Insertion into a sorted list, without a branch to mispredict.
    for (std::size_t i = best_.size() - 1; i > 0; --i) {
      best_[i] = std::max(best_[i - 1], std::min(best_[i], distance));
    }
    best_[0] = std::min(best_[0], distance);
    reach_ = best_.back() * (1 + 1e-9) + std::numeric_limits<double>::min();
    return true;
  }
  [[nodiscard]] double worstDist() const { return reach_; }
  [[nodiscard]] static bool full() { return true; }

 private:
  std::span<double> best_;
  std::vector<Seen>& seen_;
  double reach_ = HUGE_VAL;
};

}  // namespace

struct KdTree::Tree {
  static constexpr std::size_t leaf_size = 32;
  using Search =
      nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, TreePoints>,
                                          TreePoints, -1, std::uint32_t>;

  explicit Tree(Matrix<const double> given)
      : points{{given.data(), given.data() + given.rows() * given.columns()}, given.columns()},
        search(static_cast<int>(given.columns()), points, {leaf_size}),
        slots(search.vAcc) {
    // With the points stored in the tree's own order, a leaf is one run of memory.
    for (std::uint32_t i = 0; i < slots.size(); ++i) {
      std::ranges::copy(given.row(slots[i]), &points.values[i * points.columns]);
      search.vAcc[i] = i;
    }
  }

  TreePoints points;
  Search search;
  std::vector<std::uint32_t> slots;
};

KdTree::KdTree(Matrix<const double> points) : tree_(std::make_unique<Tree>(points)) {}
KdTree::~KdTree() = default;

void KdTree::candidates(std::span<const double> query, std::size_t k,
                        std::vector<std::uint32_t>& found) const {
  const Scratch<double> best(k, HUGE_VAL);
  const Scratch<std::vector<NearestWithTies::Seen>> seen(1);
  NearestWithTies nearest(best, seen[0]);
  tree_->search.findNeighbors(nearest, query.data(), {});
  if (!(nearest.worstDist() < 1e300)) return;
  for (const auto& [distance, point] : seen[0]) {
    if (distance <= nearest.worstDist()) found.push_back(tree_->slots[point]);
  }
}

}  // namespace moot
