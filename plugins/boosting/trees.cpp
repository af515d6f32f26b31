#include "boosting/trees.hpp"

#include <algorithm>
#include <cmath>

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

void TreeList::link() {
  children_.assign(splits_.size(), {});
  for (std::size_t tree = 0; tree < size(); ++tree) {
    // For each leaf, the link that leads to it so far.
    std::array<std::uint8_t*, most_leaves> into{};
    for (std::size_t s = starts_[tree], i = 1; s < starts_[tree + 1]; ++s, ++i) {
      if (into[splits_[s].leaf] != nullptr) *into[splits_[s].leaf] = i;
      into[splits_[s].leaf] = children_[s].data();
      into[i] = children_[s].data() + 1;
    }
  }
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
