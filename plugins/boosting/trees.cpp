#include "boosting/trees.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "boosting/kernels.hpp"

namespace moot::gbdt {

void TreeList::add(std::span<const Split> splits, std::span<const BinSet> sets,
                   std::span<const float> values) {
  for (Split split : splits) {
    split.set += split.set != 0 ? sets_.size() : 0;
    splits_.push_back(split);
  }
  sets_.insert(sets_.end(), sets.begin(), sets.end());
  values_.insert(values_.end(), values.begin(), values.end());
  starts_.push_back(splits_.size());
}

void TreeList::cut_to(std::size_t count) {
  starts_.resize(count + 1);
  splits_.resize(starts_.back());
  values_.resize(splits_.size() + count);
  sets_.resize(splits_.empty() ? 0 : std::ranges::max(splits_, {}, &Split::set).set);
}

std::vector<bool> TreeList::columns_read(std::size_t columns) const {
  std::vector<bool> read(columns);
  for (const Split& split : splits_) read[split.column] = true;
  return read;
}

void TreeList::add_values(std::size_t tree, BinColumns bins, std::size_t rows,
                          double* scores) const {
  const std::size_t first = starts_[tree];
  add_leaf_values({splits_.data() + first, starts_[tree + 1] - first}, sets_.data(),
                  &values_[first + tree], bins, rows, scores);
}

/// Each step of a walk waits on its last, so several trees are walked side by side.
void TreeList::add_values(const std::uint8_t* bins, std::size_t count, std::size_t stride,
                          double* scores) const {
  constexpr std::size_t abreast = 8;
  const Node* nodes = nodes_.data();
  const BinSet* staying = staying_.data();
  for (std::size_t first = 0, score = 0; first < size(); first += abreast) {
    const std::size_t trees = std::min(abreast, size() - first);
    std::uint32_t at[abreast] = {};
    for (std::size_t i = 0, t = first; i < trees; ++i, ++t)
      at[i] = starts_[t + 1] > starts_[t] ? most_leaves + starts_[t] : 0;
    for (std::uint32_t any = most_leaves; any >= most_leaves;) {
      any = 0;
#pragma GCC unroll 8
      for (std::uint32_t& place : at) {
        const Node& node = nodes[place];
        const std::uint8_t bin = bins[node.column];
        any |= place = node.next[staying[node.set][bin / 8] >> bin % 8 & 1];
      }
    }
    for (std::size_t i = 0, t = first; i < trees; ++i, ++t) {
      scores[score * stride] += values_[starts_[t] + t + at[i]];
      score = score + 1 == count ? 0 : score + 1;
    }
  }
}

void TreeList::link() {
  nodes_.resize(most_leaves + splits_.size());
  for (std::uint32_t leaf = 0; leaf < most_leaves; ++leaf) nodes_[leaf] = {0, 0, {leaf, leaf}};
  staying_ = sets_;
  // The splits on numbers that have the same bins share a set.
  std::unordered_map<std::uint32_t, std::uint32_t> set_of_range;
  const auto set_of = [&](const Split& split) {
    if (split.set != 0) return split.set - 1;
    const auto [known, is_new] =
        set_of_range.try_emplace(split.low << 8 | split.span, staying_.size());
    if (is_new) staying_.emplace_back();
    for (std::size_t i = 0; is_new && i <= split.span; ++i) {
      const auto bin = static_cast<std::uint8_t>(split.low + i);
      staying_.back()[bin / 8] |= 1U << bin % 8;
    }
    return known->second;
  };
  for (std::size_t tree = 0; tree < size(); ++tree) {
    // For each leaf, the link that leads to it so far.
    std::array<std::uint32_t*, most_leaves> into{};
    for (std::uint32_t s = starts_[tree], leaf = 1; s < starts_[tree + 1]; ++s, ++leaf) {
      const Split& split = splits_[s];
      Node& node = nodes_[most_leaves + s] = {split.column, set_of(split), {leaf, split.leaf}};
      if (into[split.leaf] != nullptr) *into[split.leaf] = most_leaves + s;
      into[leaf] = node.next.data();
      into[split.leaf] = &node.next[1];
    }
  }
  // A leaf reads the first set, to no effect.
  if (staying_.empty()) staying_.emplace_back();
}

void TreeList::state(Archive& archive, std::size_t columns) {
  archive(starts_, splits_, sets_, values_);
  if (!archive.loading()) return;
  archive.require(!starts_.empty() && starts_[0] == 0 && std::ranges::is_sorted(starts_) &&
                  starts_.back() == splits_.size() && values_.size() == splits_.size() + size() &&
                  std::ranges::all_of(values_, [](float value) { return std::isfinite(value); }));
  for (std::size_t tree = 0; tree < size(); ++tree) {
    archive.require(starts_[tree + 1] - starts_[tree] < most_leaves);
    for (std::size_t s = starts_[tree]; s < starts_[tree + 1]; ++s) {
      const Split& split = splits_[s];
      archive.require(split.column < columns && split.set <= sets_.size() &&
                      split.leaf <= s - starts_[tree]);
    }
  }
  link();
}

}  // namespace moot::gbdt
