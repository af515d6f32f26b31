// Boosted trees in an ONNX graph. A number is compared with the cut at the end of a bin. A category
// is turned into its bin, and a split on a set of bins becomes a chain of tests, one for each.
#include "boosting/booster.hpp"
#include "common/graph_parts.hpp"
#include "common/graph_trees.hpp"

namespace moot::gbdt {
namespace {

/// The bins that stay in the leaf, of a split on a category. If there is none, one that no row has.
std::vector<double> staying_bins(const Split& split, const BinSet* sets, const Binning& binning) {
  std::vector<double> bins;
  for (std::size_t bin = 0; bin < binning.bins(); ++bin) {
    if (!split.moves(bin, sets)) bins.push_back(static_cast<double>(bin));
  }
  return bins.empty() ? std::vector{-1.0} : bins;
}

/// The greatest number that stays in the leaf.
double threshold_of(const Split& split, const Binning& binning) {
  const std::size_t last = split.low + split.span;
  return last == 0 ? -HUGE_VAL : last > binning.cuts.size() ? HUGE_VAL : binning.cuts[last - 1];
}

/// The splits' nodes come first, in their order, and then the leaves. `places` has the column of
/// the graph for each input.
void add_tree(const TreeList::Tree& tree, std::span<const Binning> binnings,
              std::span<const std::size_t> places, std::size_t sum, graph::TreeEnsemble& out) {
  std::vector<std::vector<double>> tested;
  std::vector<std::size_t> first_node{0};
  for (const Split& split : tree.splits) {
    const Binning& binning = binnings[split.column];
    tested.push_back(binning.is_category ? staying_bins(split, tree.sets, binning)
                                         : std::vector{threshold_of(split, binning)});
    first_node.push_back(first_node.back() + tested.back().size());
  }
  out.start_tree();
  for (std::size_t s = 0; s < tree.splits.size(); ++s) {
    const Split& split = tree.splits[s];
    const auto numbered = [&](std::size_t next) {
      return next < TreeList::most_leaves ? first_node.back() + next : first_node[next - tree.root];
    };
    const std::size_t moves = numbered(tree.nodes[s].next[0]);
    const std::size_t stays = numbered(tree.nodes[s].next[1]);
    const std::size_t column = places[split.column];
    if (!binnings[split.column].is_category) {
      out.add_at_most({column, tested[s][0], stays, moves, split.low == 0});
      continue;
    }
    for (std::size_t i = 0; i < tested[s].size(); ++i) {
      const bool is_last = i + 1 == tested[s].size();
      out.add_equals({column, tested[s][i], stays, is_last ? moves : first_node[s] + i + 1});
    }
  }
  for (const float value : tree.values) {
    out.add_leaf();
    out.add_value(sum, value);
  }
}

}  // namespace

graph::Tensor BoostedTrees::add_scores(graph::Tensor cells, std::size_t count,
                                       graph::Tensor scores) const {
  if (size() == 0) return scores;
  graph::CategoryTables bins;
  std::vector<std::size_t> places;
  for (const Binning& binning : binnings_) {
    const std::size_t c = places.size();
    places.push_back(binning.is_category ? binnings_.size() + bins.size() : c);
    if (binning.is_category)
      bins.add(c, binning.of_level.size(), [&](double code) { return binning.bin_of(code); });
  }
  graph::TreeEnsemble ensemble;
  for (std::size_t t = 0; t < size(); ++t)
    add_tree(trees_.tree(t), binnings_, places, t % count, ensemble);
  return scores +
         ensemble.sums_of(bins.size() > 0 ? graph::side_by_side({cells, bins.of(cells)}) : cells,
                          count);
}

}  // namespace moot::gbdt
