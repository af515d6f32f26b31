// Decision trees as one node of an ONNX graph, which sums the values of the leaves that a row
// reaches. It compares doubles, so every row takes the branches that it takes in Moot.
#pragma once

#include "moot/graph.hpp"

namespace moot::graph {

/// A tree's nodes are numbered from 0, which is its root, and are added in that order.
class TreeEnsemble {
 public:
  struct Branch {
    std::size_t column = 0;
    double value = 0;
    std::size_t if_true = 0;
    std::size_t if_false = 0;
    /// The outcome for a missing cell.
    bool is_true_of_gaps = false;
  };

  [[nodiscard]] bool empty() const { return trees_.empty(); }
  void start_tree() {
    ++tree_;
    node_ = 0;
  }
  void add_at_most(const Branch& branch) { add("BRANCH_LEQ", branch); }
  void add_equals(const Branch& branch) { add("BRANCH_EQ", branch); }
  void add_leaf() { add("LEAF", {0, 0, 0, 0, false}); }
  /// Makes the latest leaf add to one of the sums.
  MOOT_COLD void add_value(std::size_t sum, double value) {
    leaf_trees_.push_back(tree_);
    leaves_.push_back(node_ - 1);
    sums_.push_back(static_cast<std::int64_t>(sum));
    leaf_values_.push_back(value);
  }

  /// rows x `count` sums. The operator rounds them to single precision.
  [[nodiscard]] MOOT_COLD Tensor sums_of(Tensor cells, std::size_t count) const {
    return cells
        .apply("ai.onnx.ml.TreeEnsembleRegressor", {},
               {{"n_targets", Array::integer(static_cast<std::int64_t>(count))},
                {"nodes_treeids", trees_},
                {"nodes_nodeids", nodes_},
                {"nodes_modes", modes_},
                {"nodes_featureids", columns_},
                {"nodes_values_as_tensor", values_},
                {"nodes_truenodeids", if_true_},
                {"nodes_falsenodeids", if_false_},
                {"nodes_missing_value_tracks_true", gaps_},
                {"target_treeids", leaf_trees_},
                {"target_nodeids", leaves_},
                {"target_ids", sums_},
                {"target_weights_as_tensor", leaf_values_}})
        .as();
  }

 private:
  MOOT_COLD void add(const char* mode, const Branch& branch) {
    trees_.push_back(tree_);
    nodes_.push_back(node_++);
    modes_.emplace_back(mode);
    columns_.push_back(static_cast<std::int64_t>(branch.column));
    values_.push_back(branch.value);
    if_true_.push_back(static_cast<std::int64_t>(branch.if_true));
    if_false_.push_back(static_cast<std::int64_t>(branch.if_false));
    gaps_.push_back(branch.is_true_of_gaps ? 1 : 0);
  }

  std::int64_t tree_ = -1;
  std::int64_t node_ = 0;
  Integers trees_, nodes_, columns_, if_true_, if_false_, gaps_;
  std::vector<std::string> modes_;
  std::vector<double> values_;
  Integers leaf_trees_, leaves_, sums_;
  std::vector<double> leaf_values_;
};

}  // namespace moot::graph
