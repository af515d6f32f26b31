// The proximity of a random forest (Breiman, 2001): two rows are near if many trees put them in one
// leaf. The distance is the share of the trees that part them. It ignores the features that tell
// nothing of the class, and needs no scale.
#pragma once

#include <numeric>

#include "classifiers/trees/grow.hpp"
#include "classifiers/trees/ranked_features.hpp"
#include "moot/neighbourhood.hpp"

namespace moot {

class ForestProximity {
 public:
  static constexpr const char* name = "forest_proximity";
  static constexpr const char* help = "the rows that share most leaves of a random forest";
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return Parameters{Parameter::integer("trees", 100, "how many trees").between(1, 10'000)} +
           Growth::parameters("sqrt", "best", 5);
  }

  explicit ForestProximity(const Setup& setup)
      : growth_(setup), count_(setup.integer("trees")), seed_(setup.seed()), host_(setup.host()) {}

  void fit(const Block& validation) {
    const RankedFeatures features(validation.features());
    std::vector<std::uint32_t> rows;
    for (std::uint32_t r = 0; r < validation.rows(); ++r) {
      if (validation.row_weight(r) > 0) rows.push_back(r);
    }
    std::vector<Trees> grown(count_, {growth_.classes, {0}, {TreeNode::leaf(0, 0)}});
    host_.parallel_for(rows.empty() ? 0 : count_, [&](std::size_t t) {
      Random random(seed_, t);
      std::vector<double> bag(validation.rows());
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const std::uint32_t r = rows[random.below(rows.size())];
        bag[r] += validation.row_weight(r);
      }
      grown[t] = grow_tree(growth_, features, validation.labels(), bag, random);
    });
    trees_ = {growth_.classes};
    for (const Trees& tree : grown) trees_.append(tree);
    leaves_.resize(validation.rows() * count_);
    host_.parallel_for(count_, [&](std::size_t t) {
      for (std::size_t r = 0; r < validation.rows(); ++r)
        leaves_[r * count_ + t] = leaf_of(validation.features().row(r), t);
    });
    list_slots();
  }

  void search(const Block& block, Matrix<std::uint32_t> slots, Matrix<double> distances) const {
    const Scratch<std::uint32_t> shared(std::max(leaves_.size() / count_, slots.columns()), 0);
    std::vector<std::uint32_t> met;
    for (std::size_t r = 0; r < block.rows(); ++r) {
      met.clear();
      for (std::size_t t = 0; t < count_; ++t) {
        for (const std::uint32_t slot : slots_in_[leaf_of(block.features().row(r), t)]) {
          if (shared[slot]++ == 0) met.push_back(slot);
        }
      }
      for (std::uint32_t slot = 0; met.size() < slots.columns(); ++slot) {
        if (shared[slot] == 0) met.push_back(slot);
      }
      std::ranges::partial_sort(met, met.begin() + slots.columns(), {}, [&](std::uint32_t slot) {
        return std::pair(count_ - shared[slot], slot);
      });
      for (std::size_t i = 0; i < slots.columns(); ++i) {
        slots(r, i) = met[i];
        distances(r, i) = static_cast<double>(count_ - shared[met[i]]) / count_;
      }
      for (const std::uint32_t slot : met) shared[slot] = 0;
    }
  }

  void put(const Block& row, std::size_t slot) {
    const bool is_taken = slot < leaves_.size() / count_;
    leaves_.resize(std::max(leaves_.size(), (slot + 1) * count_));
    for (std::size_t t = 0; t < count_; ++t) {
      std::uint32_t& leaf = leaves_[slot * count_ + t];
      if (is_taken) std::erase(slots_in_[leaf], slot);
      leaf = leaf_of(row.features().row(0), t);
      slots_in_[leaf].push_back(slot);
    }
  }

  void add_class(const std::string& /*label*/) { ++growth_.classes; }
  void state(Archive& archive) {
    trees_.state(archive, growth_.features, growth_.classes);
    archive(leaves_);
    archive.require(trees_.roots.size() == count_ && leaves_.size() % count_ == 0 &&
                    (leaves_.empty() || std::ranges::max(leaves_) < trees_.nodes.size()));
    if (archive.loading()) list_slots();
  }

 private:
  [[nodiscard]] std::uint32_t leaf_of(std::span<const double> row, std::size_t tree) const {
    std::uint32_t node = trees_.roots[tree];
    while (!trees_.nodes[node].is_leaf()) node = trees_.nodes[node].after(row.data());
    return node;
  }

  void list_slots() {
    slots_in_.assign(trees_.nodes.size(), {});
    for (std::size_t i = 0; i < leaves_.size(); ++i) slots_in_[leaves_[i]].push_back(i / count_);
  }

  Growth growth_;
  std::size_t count_;
  std::uint64_t seed_;
  Host host_;
  Trees trees_;
  /// Slots x trees: the node that each row ends in.
  std::vector<std::uint32_t> leaves_;
  /// The reverse of that, for each node.
  std::vector<std::vector<std::uint32_t>> slots_in_;
};

}  // namespace moot
