// The rules that choose members by their confidence. A selection is never empty.
#pragma once

#include <vector>

#include "common/probability.hpp"

namespace moot {

/// The members still in the running on one row, in order of index.
class Selection {
 public:
  explicit Selection(std::size_t members) : memory_(members) {}

  void clear() { size_ = 0; }
  void add_if(bool wanted, std::size_t member) {
    memory_[size_] = member;
    size_ += wanted ? 1 : 0;
  }
  [[nodiscard]] std::span<const std::uint32_t> members() const { return {memory_.data(), size_}; }

  /// Those above the threshold, or all if none is.
  void keep_above(std::span<const double> scores, double threshold) {
    const auto above = [&](std::uint32_t m) { return scores[m] > threshold + tie; };
    if (std::ranges::any_of(members(), above)) keep(above);
  }

  /// All that tie for the best, or fall short of it by no more than the margin.
  void keep_all_best(std::span<const double> scores, double margin = 0) {
    const double best = ranked_score(scores, 0);
    keep([&](std::uint32_t m) { return scores[m] >= best - margin - tie; });
  }

  /// The best `count`, and at least one. The lowest indices win a tie.
  void keep_top(std::span<const double> scores, std::size_t count) {
    count = std::max<std::size_t>(count, 1);
    if (count >= size_) return;
    const double last = ranked_score(scores, count - 1);
    const auto clearly_in = [&](std::uint32_t m) { return scores[m] > last + tie; };
    std::ptrdiff_t places = count - std::ranges::count_if(members(), clearly_in);
    keep([&](std::uint32_t m) {
      return clearly_in(m) || (scores[m] >= last - tie && places-- > 0);
    });
  }

 private:
  template <class Test>
  void keep(const Test& test) {
    const std::span<const std::uint32_t> before = members();
    clear();
    for (const std::uint32_t m : before) add_if(test(m), m);
  }

  /// The score at `place` among the members, the best being at 0.
  [[nodiscard]] double ranked_score(std::span<const double> scores, std::size_t place) const {
    const Scratch<double> ranked(size_);
    for (std::size_t i = 0; i < size_; ++i) ranked[i] = scores[memory_[i]];
    if (place == 0) return std::ranges::max(ranked);
    std::nth_element(ranked.begin(), ranked.begin() + place, ranked.end(), std::greater());
    return ranked[place];
  }

  Scratch<std::uint32_t> memory_;
  std::size_t size_ = 0;
};

}  // namespace moot
