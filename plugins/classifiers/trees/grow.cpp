#include "classifiers/trees/grow.hpp"

#include <cmath>
#include <numeric>

#include "classifiers/trees/branch_copy.hpp"
#include "classifiers/trees/ranked_features.hpp"
#include "classifiers/trees/split_search.hpp"

namespace moot {
namespace {

class Grower {
 public:
  Grower(const Growth& growth, const RankedFeatures& features, std::span<const std::int32_t> labels,
         std::span<const double> weights, Random random)
      : growth_(growth),
        features_(features),
        all_labels_(labels),
        all_weights_(weights),
        random_(random),
        rows_(weights.size()),
        order_(growth.features),
        ranked_(growth.features),
        local_class_(growth.classes) {
    std::size_t used = 0;
    for (std::uint32_t r = 0; r < weights.size(); ++r) {
      rows_[used] = r;
      used += weights[r] > 0 ? 1 : 0;
    }
    for (auto* buffer : {&rows_, &labels_, &ranks_, &best_ranks_}) buffer->resize(used);
    weights_.resize(used);
    std::iota(order_.begin(), order_.end(), 0);
    tree_ = {growth.classes, {0}, {TreeNode{}}};
  }

  Trees grow() && {
    for (pending_.push_back({0, 0, rows_.size(), 0, 0}); !pending_.empty();) {
      Task task = pending_.back();
      pending_.pop_back();
      if (!task.copied && worth_copying(task)) {
        branch_.take({&rows_[task.first], task.count}, features_.by_row(), all_labels_,
                     all_weights_);
        task.copied = true;
      }
      const NodeRows node = survey(task);
      const bool may_split = present_.size() > 1 && task.depth < growth_.max_depth &&
                             task.count >= 2 * growth_.min_leaf;
      if (!may_split || !split(task, node)) make_leaf(task, node);
    }
    tree_.nodes.shrink_to_fit();
    return std::move(tree_);
  }

 private:
  struct Task {
    std::size_t node;
    /// Its run of rows_.
    std::size_t first;
    std::size_t count;
    std::size_t depth;
    /// This many leading entries of order_ are known to be constant on its rows.
    std::size_t constant;
    /// Its rows are those of branch_, which is finished before another begins.
    bool copied = false;
  };

  /// With many features, most copies would be read too seldom.
  [[nodiscard]] bool worth_copying(const Task& task) const {
    return all_labels_.size() > 2 * BranchCopy::most_rows && task.count <= BranchCopy::most_rows &&
           task.count > 32 &&
           growth_.features <= std::min<std::size_t>(30 * growth_.max_features, 500);
  }

  NodeRows survey(const Task& task) {
    const std::uint32_t* rows = &rows_[task.first];
    const std::int32_t* labels = task.copied ? branch_.labels.data() : all_labels_.data();
    const double* weights = task.copied ? branch_.weights.data() : all_weights_.data();
    // Rows in a run of one class would wait on each other's sums, so they take turns at several.
    const std::size_t ways = task.count > 8 * growth_.classes ? 4 : 1;
    totals_.assign(ways * growth_.classes, 0.0);
    for (std::size_t i = 0; i < task.count; ++i) {
      labels_[i] = labels[rows[i]];
      weights_[i] = weights[rows[i]];
      totals_[labels_[i] * ways + (i & (ways - 1))] += weights_[i];
    }
    NodeRows node{task.count, labels_.data(), weights_.data(), {}, 0, 0, growth_.min_leaf};
    present_.resize(growth_.classes);
    std::uint32_t classes = 0;
    for (std::uint32_t k = 0; k < growth_.classes; ++k) {
      const double* part = &totals_[k * ways];
      const double weight = ways == 1 ? part[0] : part[0] + part[1] + part[2] + part[3];
      local_class_[k] = classes;
      present_[classes] = k;
      totals_[classes] = weight;
      classes += weight > 0 ? 1 : 0;
    }
    present_.resize(classes);
    node.class_weights = {totals_.data(), classes};
    for (const double weight : node.class_weights) {
      node.weight += weight;
      node.squares += weight * weight;
    }
    if (classes == growth_.classes) return node;
    for (std::size_t i = 0; i < task.count; ++i) labels_[i] = local_class_[labels_[i]];
    return node;
  }

  void make_leaf(const Task& task, const NodeRows& node) {
    std::size_t answer = present_.size() == 1 ? present_[0] : 0;
    if (present_.size() != 1) {
      const std::size_t start = tree_.mixed.size();
      answer = growth_.classes + start / growth_.classes;
      tree_.mixed.resize(start + growth_.classes);
      for (std::size_t k = 0; k < present_.size(); ++k) {
        tree_.mixed[start + present_[k]] = node.class_weights[k] / node.weight;
      }
    }
    tree_.nodes[task.node] = TreeNode::leaf(task.node, answer);
  }

  template <class Rank>
  std::pair<std::uint32_t, std::uint32_t> gather(const Task& task, const Rank* all) {
    const std::uint32_t* __restrict rows = &rows_[task.first];
    std::uint32_t* __restrict ranks = ranks_.data();
    std::uint32_t low = UINT32_MAX;
    std::uint32_t high = 0;
#pragma GCC unroll 2
    for (std::size_t i = 0; i < task.count; ++i) {
      const std::uint32_t rank = all[rows[i]];
      ranks[i] = rank;
      low = std::min(low, rank);
      high = std::max(high, rank);
    }
    return {low, high};
  }

  /// Tries features in random order until max_features that vary have been tried.
  bool split(const Task& task, const NodeRows& node) {
    Split best;
    TreeNode chosen;
    std::size_t constant = task.constant;
    for (std::size_t i = constant; i < order_.size() && i - constant < growth_.max_features; ++i) {
      std::swap(order_[i], order_[i + random_.below(order_.size() - i)]);
      const std::uint32_t feature = order_[i];
      if (ranked_[feature] == nullptr) ranked_[feature] = &features_[feature];
      const RankedFeature& ranked = *ranked_[feature];
      const auto [low, high] = task.copied            ? gather(task, branch_.ranks(feature))
                               : ranked.ranks.empty() ? gather(task, ranked.small_ranks.data())
                                                      : gather(task, ranked.ranks.data());
      if (low == high) {
        std::swap(order_[i], order_[constant++]);
        continue;
      }
      double threshold = 0;
      const Split found =
          growth_.random_thresholds
              ? search_.at(node, ranks_.data(), draw_cut(ranked, task, low, high, threshold))
              : search_.best(node, ranks_.data(), low, high, best.score);
      if (found.score > best.score) {
        best = found;
        chosen = {threshold, feature};
        ranks_.swap(best_ranks_);
      }
    }
    if (best.score < 0) return false;

    const std::vector<double>& values = ranked_[chosen.feature]->values;
    __builtin_prefetch(&values[best.left]);
    __builtin_prefetch(&values[best.right]);
    const std::size_t left = partition(task, best.left);
    if (!growth_.random_thresholds)
      chosen.threshold = values[best.left] / 2 + values[best.right] / 2;
    // Between neighbouring doubles, rounding can land on the right side's value.
    if (!(chosen.threshold >= values[best.left] && chosen.threshold < values[best.right])) {
      chosen.threshold = values[best.left];
    }
    chosen.next = tree_.nodes.size();
    tree_.nodes[task.node] = chosen;
    tree_.nodes.resize(chosen.next + 2);
    pending_.push_back({chosen.next + 1, task.first + left, task.count - left, task.depth + 1,
                        constant, task.copied});
    pending_.push_back({chosen.next, task.first, left, task.depth + 1, constant, task.copied});
    return true;
  }

  /// Draws a threshold between the node's extremes, and returns a rank that cuts its rows there.
  std::uint32_t draw_cut(const RankedFeature& ranked, const Task& task, std::uint32_t low,
                         std::uint32_t high, double& threshold) {
    const double* values = ranked.values.data();
    threshold = values[low] + random_.uniform() * (values[high] - values[low]);
    // A few rows among many values are looked up together, where a search waits for each step.
    if (task.count <= 64 && high - low > 1024) {
      for (std::size_t i = 0; i < task.count; ++i) {
        low = std::max(low, values[ranks_[i]] <= threshold && ranks_[i] < high ? ranks_[i] : 0);
      }
      return low;
    }
    for (std::uint32_t span = high - low; span > 1; span -= span / 2) {
      low += values[low + span / 2] <= threshold ? span / 2 : 0;
    }
    return low;
  }

  /// Keeps the order of the rows, so that reading their ranks runs forward through memory.
  std::size_t partition(const Task& task, std::uint32_t highest_left) {
    std::uint32_t* rows = &rows_[task.first];
    std::uint32_t* spare = ranks_.data();
    std::size_t left = 0;
    for (std::size_t i = 0; i < task.count; ++i) {
      const std::uint32_t row = rows[i];
      rows[left] = row;
      spare[i - left] = row;
      left += best_ranks_[i] <= highest_left ? 1 : 0;
    }
    std::copy_n(spare, task.count - left, rows + left);
    return left;
  }

  const Growth& growth_;
  const RankedFeatures& features_;
  std::span<const std::int32_t> all_labels_;
  std::span<const double> all_weights_;
  Random random_;
  Trees tree_;
  std::vector<Task> pending_;
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> order_;
  std::vector<const RankedFeature*> ranked_;

  BranchCopy branch_;

  // Of the node at hand.
  std::vector<std::uint32_t> local_class_;
  std::vector<std::uint32_t> present_;
  std::vector<double> totals_;
  std::vector<std::uint32_t> labels_;
  std::vector<double> weights_;
  std::vector<std::uint32_t> ranks_;
  std::vector<std::uint32_t> best_ranks_;
  SplitSearch search_;
};

}  // namespace

Parameters Growth::parameters(const std::string& max_features, const std::string& thresholds,
                              std::int64_t min_leaf) {
  return {
      Parameter::integer("max_depth", 0, "most splits from root to leaf").at_least(1).optional(),
      Parameter::integer("min_leaf", min_leaf, "fewest distinct rows in a leaf").at_least(1),
      Parameter::integer("max_features", 0, "features tried at each split")
          .at_least(1)
          .or_names({"all", "sqrt"})
          .defaults_to('"' + max_features + '"'),
      Parameter::choice("thresholds", {"best", "random"},
                        "the best threshold of each feature, or one at random")
          .defaults_to('"' + thresholds + '"')};
}

Growth::Growth(const Setup& setup)
    : features(setup.inputs()),
      classes(setup.classes()),
      max_depth(setup.has("max_depth") ? setup.integer("max_depth") : SIZE_MAX),
      min_leaf(setup.integer("min_leaf")),
      max_features(setup.is("max_features", "all") ? features
                   : setup.is("max_features", "sqrt")
                       ? static_cast<std::size_t>(std::sqrt(features))
                       : setup.integer("max_features")),
      random_thresholds(setup.is("thresholds", "random")) {}

const RankedFeatures& ranked_features(const Training& training) {
  return training.shared<RankedFeatures>(RankedFeatures::key);
}

Trees grow_tree(const Growth& growth, const RankedFeatures& features,
                std::span<const std::int32_t> labels, std::span<const double> weights,
                Random random) {
  return Grower(growth, features, labels, weights, random).grow();
}

}  // namespace moot
