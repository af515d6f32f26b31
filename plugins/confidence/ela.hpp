// Euclidean local accuracy (Štefka and Holeňa, 2008): the share of N(x) that a member gets right.
#pragma once

#include "confidence/local_measure.hpp"

namespace moot {

struct LocalAccuracy : LocalMeasure<20> {
  static constexpr const char* name = "ela";
  static constexpr const char* help = "local accuracy: the member's share of right votes nearby";
  using LocalMeasure::LocalMeasure;

  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    if (near.weighted()) return local_accuracy(near, confidences, [](const Pair&) { return 1.0; });
    const std::size_t members = block.members();
    const Scratch<std::int32_t> answers(members);
    const Scratch<std::uint8_t> counts(members);
    for (std::size_t r = 0; r < block.rows(); ++r) {
      const std::span<double> out = confidences.row(r);
      // Hits are counted in bytes, which add sixteen at a time.
      for (auto left = near.rows(r); !left.empty();) {
        const auto some = left.first(std::min<std::size_t>(left.size(), UINT8_MAX));
        count_hits(near, some, counts);
        for (std::size_t m = 0; m < members; ++m) out[m] += counts[m];
        left = left.subspan(some.size());
      }
      std::ranges::fill(answers, near.count());
      if (!near.complete()) discount_abstentions(near, near.rows(r), answers);
      for (std::size_t m = 0; m < members; ++m) out[m] /= std::max(answers[m], 1);
    }
  }

 private:
  static void count_hits(const Neighbours& near, std::span<const std::uint32_t> rows,
                         std::span<std::uint8_t> counts) {
    std::ranges::fill(counts, 0);
    for (const std::uint32_t j : rows) {
      __builtin_prefetch(&near.hits(j).front());
      __builtin_prefetch(&near.hits(j).back());
    }
    std::uint8_t* __restrict count = counts.data();
    for (const std::uint32_t j : rows) {
      const std::uint8_t* __restrict hit = near.hits(j).data();
      for (std::size_t m = 0; m < counts.size(); ++m) count[m] += hit[m];
    }
  }

  static void discount_abstentions(const Neighbours& near, std::span<const std::uint32_t> rows,
                                   std::span<std::int32_t> answers) {
    for (const std::uint32_t j : rows) {
      const std::int32_t* vote = near.votes(j).data();
      for (std::size_t m = 0; m < answers.size(); ++m) answers[m] -= vote[m] == no_vote ? 1 : 0;
    }
  }
};

}  // namespace moot
