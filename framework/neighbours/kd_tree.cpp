#include "neighbours/kd_tree.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nanoflann.hpp>

namespace moot {
namespace {

/// The interface through which nanoflann reads points.
template <int Columns>
struct TreePoints {
  std::vector<double> values;
  std::size_t columns;

  [[nodiscard]] std::size_t kdtree_get_point_count() const { return values.size() / columns; }
  [[nodiscard]] double kdtree_get_pt(std::size_t point, std::size_t column) const {
    const double* value = &values[point * (Columns > 0 ? Columns : columns) + column];
    if (column == 0) __builtin_prefetch(value + 32);  // a leaf is read in order
    return *value;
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

  /// `lists` holds 2 k infinities.
  NearestWithTies(std::span<double> lists, std::vector<Seen>& seen)
      : best_(lists.first(lists.size() / 2)), spare_(lists.last(lists.size() / 2)), seen_(seen) {
    seen_.clear();
  }

  bool addPoint(double distance, std::uint32_t point) {
    seen_.push_back({distance, point});
    // Insertion into a sorted list, without a branch to mispredict.
    const double* __restrict before = best_.data();
    double* __restrict after = spare_.data();
    after[0] = std::min(before[0], distance);
    for (std::size_t i = 1; i < best_.size(); ++i) {
      const double kept = before[i] < distance ? before[i] : distance;
      after[i] = before[i - 1] > kept ? before[i - 1] : kept;
    }
    std::swap(best_, spare_);
    reach_ = best_.back() * (1 + 1e-9) + std::numeric_limits<double>::min();
    return true;
  }
  [[nodiscard]] double worstDist() const { return reach_; }
  [[nodiscard]] static bool full() { return true; }

 private:
  std::span<double> best_;
  std::span<double> spare_;
  std::vector<Seen>& seen_;
  double reach_ = HUGE_VAL;
};

}  // namespace

struct KdTree::Tree {
  virtual ~Tree() = default;
  virtual std::size_t leaf_of(const double* query) const = 0;
  virtual void find(const double* query, NearestWithTies& nearest) const = 0;
  /// Of each point, in the tree's order.
  std::vector<std::uint32_t> slots;
};

namespace {

/// A number of columns known when compiling unrolls the distance; -1 serves for any.
template <int Columns>
struct TreeOf : KdTree::Tree {
  static constexpr std::size_t leaf_size = 24;
  using Points = TreePoints<Columns>;

  explicit TreeOf(Matrix<const double> given)
      : points{{given.data(), given.data() + given.rows() * given.columns()}, given.columns()},
        search(static_cast<int>(given.columns()), points, {leaf_size}) {
    // With the points stored in the tree's own order, a leaf is one run of memory.
    slots = search.vAcc;
    for (std::uint32_t i = 0; i < slots.size(); ++i) {
      std::ranges::copy(given.row(slots[i]), &points.values[i * points.columns]);
      search.vAcc[i] = i;
    }
  }
  std::size_t leaf_of(const double* query) const override {
    const auto* node = search.root_node;
    while (node->child1 != nullptr) {
      const auto& cut = node->node_type.sub;
      node = query[cut.divfeat] <= cut.divlow ? node->child1 : node->child2;
    }
    return node->node_type.lr.left;
  }
  void find(const double* query, NearestWithTies& nearest) const override {
    search.findNeighbors(nearest, query, {});
  }

  Points points;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Points>, Points, Columns,
                                      std::uint32_t>
      search;
};

}  // namespace

KdTree::KdTree(Matrix<const double> points) {
  switch (points.columns()) {
    case 2:
      tree_ = std::make_unique<TreeOf<2>>(points);
      break;
    case 3:
      tree_ = std::make_unique<TreeOf<3>>(points);
      break;
    case 4:
      tree_ = std::make_unique<TreeOf<4>>(points);
      break;
    case 5:
      tree_ = std::make_unique<TreeOf<5>>(points);
      break;
    case 6:
      tree_ = std::make_unique<TreeOf<6>>(points);
      break;
    default:
      tree_ = std::make_unique<TreeOf<-1>>(points);
  }
}

KdTree::~KdTree() = default;

std::size_t KdTree::place_of(std::span<const double> query) const {
  return tree_->leaf_of(query.data());
}

void KdTree::candidates(std::span<const double> query, std::size_t k,
                        std::vector<std::uint32_t>& found) const {
  const Scratch<double> best(2 * k, HUGE_VAL);
  const Scratch<std::vector<NearestWithTies::Seen>> seen(1);
  NearestWithTies nearest(best, seen[0]);
  tree_->find(query.data(), nearest);
  if (!(nearest.worstDist() < 1e300)) return;
  for (const auto& [distance, point] : seen[0]) {
    if (distance <= nearest.worstDist()) found.push_back(tree_->slots[point]);
  }
}

}  // namespace moot
