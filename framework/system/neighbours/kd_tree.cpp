#include "system/neighbours/kd_tree.hpp"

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
    return values[point * (Columns > 0 ? Columns : columns) + column];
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
  using DistanceType = double;
  using IndexType = std::uint32_t;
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
  /// The candidates are ranked later.
  static void sort() {}

 private:
  std::span<double> best_;
  std::span<double> spare_;
  std::vector<Seen>& seen_;
  double reach_ = HUGE_VAL;
};

}  // namespace

struct KdTree::Tree {
  virtual ~Tree() = default;
  virtual void find(const double* query, NearestWithTies& nearest) const = 0;
};

namespace {

/// A number of columns known when compiling unrolls the distance; -1 serves for any.
template <int Columns>
struct TreeOf : KdTree::Tree {
  static constexpr std::size_t leaf_size = 24;
  using Points = TreePoints<Columns>;

  explicit TreeOf(std::vector<double> values, std::size_t columns)
      : points{std::move(values), columns},
        search(static_cast<int>(columns), points, {leaf_size}) {}
  void find(const double* query, NearestWithTies& nearest) const override {
    search.findNeighbors(nearest, query, {});
  }

  Points points;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Points>, Points, Columns,
                                      std::uint32_t>
      search;
};

std::unique_ptr<KdTree::Tree> make_tree(std::vector<double> values, std::size_t columns) {
  switch (columns) {
    case 2:
      return std::make_unique<TreeOf<2>>(std::move(values), columns);
    case 3:
      return std::make_unique<TreeOf<3>>(std::move(values), columns);
    case 4:
      return std::make_unique<TreeOf<4>>(std::move(values), columns);
    case 5:
      return std::make_unique<TreeOf<5>>(std::move(values), columns);
    case 6:
      return std::make_unique<TreeOf<6>>(std::move(values), columns);
    default:
      return std::make_unique<TreeOf<-1>>(std::move(values), columns);
  }
}

}  // namespace

KdTree::KdTree(Matrix<const double> points) : order_(points), slots_(points.rows()) {
  // Stored in that order, the points of a leaf lie close together in memory.
  std::vector<std::uint64_t> keys(points.rows());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = place_of(points.row(i)) << 32 | i;
  std::ranges::sort(keys);
  std::vector<double> values(points.rows() * points.columns());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    slots_[i] = static_cast<std::uint32_t>(keys[i]);
    std::ranges::copy(points.row(slots_[i]), &values[i * points.columns()]);
  }
  tree_ = make_tree(std::move(values), points.columns());
}

KdTree::~KdTree() = default;

void KdTree::candidates(std::span<const double> query, std::size_t k,
                        std::vector<std::uint32_t>& found) const {
  const Scratch<double> best(2 * k, HUGE_VAL);
  const Scratch<std::vector<NearestWithTies::Seen>> seen(1);
  NearestWithTies nearest(best, seen[0]);
  tree_->find(query.data(), nearest);
  if (!(nearest.worstDist() < 1e300)) return;
  for (const auto& [distance, point] : seen[0]) {
    if (distance <= nearest.worstDist()) found.push_back(slots_[point]);
  }
}

}  // namespace moot
