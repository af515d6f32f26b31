// Decision trees as flat arrays, and the walk down them.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "moot/sdk/archive.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {

/// A leaf leads back to itself: its threshold is a NaN, which no value exceeds, and whose spare
/// bits hold its answer. A walk can then take several steps without looking where it is.
struct TreeNode {
  double threshold = 0;
  std::uint32_t feature = 0;
  /// The child for values up to the threshold; the other comes after it.
  std::uint32_t next = 0;

  static TreeNode leaf(std::uint32_t self, std::uint32_t answer) {
    return {std::bit_cast<double>(std::uint64_t{0x7FF8} << 48 | answer), 0, self};
  }
  [[nodiscard]] bool is_leaf() const { return std::isnan(threshold); }
  [[nodiscard]] std::uint32_t answer() const { return std::bit_cast<std::uint64_t>(threshold); }
  [[nodiscard]] std::uint32_t after(const double* row) const {
    return next + (row[feature] > threshold ? 1U : 0U);
  }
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
    if (nodes.size() + other.nodes.size() >= UINT32_MAX) throw std::runtime_error("too many nodes");
    for (const std::uint32_t root : other.roots) roots.push_back(first_node + root);
    for (TreeNode node : other.nodes) {
      node.next += first_node;
      const bool mixes = node.is_leaf() && node.answer() >= classes;
      nodes.push_back(mixes ? TreeNode::leaf(node.next, node.answer() + first_mixed) : node);
    }
    mixed.insert(mixed.end(), other.mixed.begin(), other.mixed.end());
  }

  /// Fills trees x rows answers for `count` trees from `first` on. Several walks advance together,
  /// with no branch on the data, so that their memory accesses overlap.
  void walk(Matrix<const double> rows, std::size_t first, std::size_t count,
            std::uint32_t* answers) const {
    const TreeNode* const all = nodes.data();
    if (count * rows.rows() == 1) {
      const TreeNode* node = all + roots[first];
      while (!node->is_leaf()) node = all + node->after(rows.data());
      *answers = node->answer();
      return;
    }
    // A tile of rows stays in the cache until all its walks have ended.
    const std::size_t tile = std::min<std::size_t>(rows.rows(), 512);
    const Scratch<Walk> walks(in_whole_groups(count * tile));
    for (std::size_t t = first; t < first + count; ++t) {
      // Enough rows touch most of a tree, and it comes from memory faster in order than at random.
      const std::size_t end = t + 1 < roots.size() ? roots[t + 1] : nodes.size();
      if (end - roots[t] >= 24 * rows.rows()) continue;
      for (std::size_t n = roots[t]; n < end; n += 64 / sizeof(TreeNode))
        __builtin_prefetch(all + n);
    }
    for (std::size_t from = 0; from < rows.rows(); from += tile) {
      std::size_t open = 0;
      for (std::size_t t = 0; t < count; ++t) {
        for (std::size_t r = from; r < std::min(from + tile, rows.rows()); ++r) {
          walks[open++] = {rows.row(r).data(), roots[first + t],
                           static_cast<std::uint32_t>(t * rows.rows() + r)};
        }
      }
      finish(walks.data(), open, answers);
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
                      (nodes[i].is_leaf() ? next == i && nodes[i].answer() < answers
                                          : next > i && next + 1 < nodes.size()));
    }
  }

 private:
  /// So many walks fit in the processor's registers.
  static constexpr std::size_t abreast = 8;
  static constexpr std::size_t in_whole_groups(std::size_t walks) {
    return (walks + abreast - 1) / abreast * abreast;
  }
  struct Walk {
    const double* row;
    std::uint32_t node;
    std::uint32_t slot;
  };

  /// Takes the open walks a few steps at a time, and keeps those that have not reached a leaf.
  /// There must be room for whole groups, since copies of the last walk fill up its group.
  void finish(Walk* walks, std::size_t open, std::uint32_t* answers) const {
    const TreeNode* const all = nodes.data();
    // Most leaves lie a little deeper than they would in a balanced tree.
    for (std::size_t steps = std::bit_width(nodes.size() / roots.size()); open > 0; steps = 4) {
      std::fill(walks + open, walks + in_whole_groups(open), walks[open - 1]);
      Walk* kept = walks;
      for (const Walk* group = walks; group < walks + open; group += abreast) {
        const TreeNode* reached[abreast];
        for (std::size_t w = 0; w < abreast; ++w) reached[w] = all + group[w].node;
        for (std::size_t step = 0; step < steps; ++step) {
#pragma GCC unroll 8
          for (std::size_t w = 0; w < abreast; ++w)
            reached[w] = all + reached[w]->after(group[w].row);
        }
#pragma GCC unroll 8
        for (std::size_t w = 0; w < abreast; ++w) {
          answers[group[w].slot] = reached[w]->answer();
          *kept = {group[w].row, static_cast<std::uint32_t>(reached[w] - all), group[w].slot};
          kept += reached[w]->is_leaf() ? 0 : 1;
        }
      }
      open = kept - walks;
    }
  }
};

}  // namespace moot
