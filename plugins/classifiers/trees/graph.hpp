// Decision trees in an ONNX graph.
#pragma once

#include "classifiers/trees/nodes.hpp"
#include "common/graph_trees.hpp"

namespace moot {

/// The sum of the trees' answers.
MOOT_COLD inline graph::Tensor graph_of(const Trees& trees, const graph::Source& source) {
  graph::TreeEnsemble ensemble;
  for (const std::uint32_t root : trees.roots) {
    ensemble.start_tree();
    // The nodes are numbered as a walk in breadth meets them.
    std::vector<std::uint32_t> met{root};
    for (std::size_t i = 0; i < met.size(); ++i) {
      const TreeNode node = trees.nodes[met[i]];
      if (!node.is_leaf()) {
        ensemble.add_at_most({node.feature, node.threshold, met.size(), met.size() + 1});
        met.insert(met.end(), {node.next, node.next + 1});
        continue;
      }
      ensemble.add_leaf();
      if (node.answer() < trees.classes) ensemble.add_value(node.answer(), 1);
      for (std::size_t k = 0; k < trees.classes && node.answer() >= trees.classes; ++k)
        ensemble.add_value(k, trees.mixed[(node.answer() - trees.classes) * trees.classes + k]);
    }
  }
  return ensemble.sums_of(source.values(), source.classes());
}

}  // namespace moot
