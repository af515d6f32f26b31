// Decision trees as flat arrays, and the walk down them.
#pragma once

#include <cstdint>
#include <vector>

#include "moot/sdk/archive.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {

struct TreeNode {
  static constexpr std::uint32_t leaf = 1U << 31;

  double threshold = 0;
  std::uint32_t feature = 0;
  /// The child for values up to the threshold, with the other after it; or `leaf` plus an answer.
  std::uint32_t next = 0;
};

template <>
inline constexpr bool stored_as_bytes<TreeNode> = true;

/// One tree or many. An answer below `classes` is that class alone; the others are rows of `mixed`.
struct Trees {
  std::size_t classes = 0;
  std::vector<std::uint32_t> roots;
  std::vector<TreeNode> nodes;
  std::vector<double> mixed;

  void append(const Trees& other) {
    const auto first_node = static_cast<std::uint32_t>(nodes.size());
    const auto first_mixed = static_cast<std::uint32_t>(mixed.size() / classes);
    if (nodes.size() + other.nodes.size() >= TreeNode::leaf)
      throw std::runtime_error("too many nodes");
    for (const std::uint32_t root : other.roots) roots.push_back(first_node + root);
    for (TreeNode node : other.nodes) {
      if (node.next < TreeNode::leaf) node.next += first_node;
      if (node.next >= TreeNode::leaf + classes) node.next += first_mixed;
      nodes.push_back(node);
    }
    mixed.insert(mixed.end(), other.mixed.begin(), other.mixed.end());
  }

  /// Fills trees x rows answers for `count` trees from `first` on. All walks advance a level at a
  /// time, with no branch on the data, so that their memory accesses overlap.
  void walk(Matrix<const double> rows, std::size_t first, std::size_t count,
            std::uint32_t* answers) const {
    struct Walk {
      const double* row;
      std::uint32_t node;
      std::uint32_t slot;
    };
    const Scratch<Walk> memory(count * rows.rows());
    Walk* const begin = memory.begin();
    Walk* end = begin;
    for (std::size_t t = first; t < first + count; ++t) {
      for (std::size_t r = 0; r < rows.rows(); ++r, ++end) {
        *end = {rows.row(r).data(), roots[t], static_cast<std::uint32_t>(end - begin)};
      }
    }
    const TreeNode* const all = nodes.data();
    while (end != begin) {
      Walk* kept = begin;
      for (const Walk* walk = begin; walk != end; ++walk) {
        const auto [row, at, slot] = *walk;
        const TreeNode node = all[at];
        answers[slot] = node.next - TreeNode::leaf;
        *kept = {row, node.next + (row[node.feature] > node.threshold ? 1U : 0U), slot};
        kept += node.next < TreeNode::leaf ? 1 : 0;
      }
      end = kept;
    }
  }

  void state(Archive& archive, std::size_t features, std::size_t most_classes) {
    archive(classes, roots, nodes, mixed);
    archive.require(classes > 0 && classes <= most_classes && mixed.size() % classes == 0 &&
                    !roots.empty());
    for (const std::uint32_t root : roots) archive.require(root < nodes.size());
    const std::size_t answers = classes + mixed.size() / classes;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const std::size_t next = nodes[i].next;
      archive.require(nodes[i].feature < features &&
                      (next >= TreeNode::leaf ? next - TreeNode::leaf < answers
                                              : next > i && next + 1 < nodes.size()));
    }
  }
};

}  // namespace moot
