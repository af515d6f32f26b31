#include "study/studies/diagnostics.hpp"

#include <algorithm>

namespace moot {
namespace {

std::size_t pairs_among(std::size_t count) { return count * (count - 1) / 2; }

void add_counts(std::vector<double>& sums, const std::vector<double>& counts) {
  sums.resize(std::max(sums.size(), counts.size()));
  for (std::size_t i = 0; i < counts.size(); ++i) sums[i] += counts[i];
}

}  // namespace

Consensus consensus_of(std::span<const std::int32_t> votes, std::size_t classes) {
  thread_local std::vector<std::size_t> counts;
  counts.assign(classes, 0);
  Consensus consensus;
  for (const std::int32_t vote : votes) {
    if (vote < 0) continue;
    ++consensus.voters;
    consensus.agreeing_pairs += counts[vote]++;
    consensus.most_votes = std::max(consensus.most_votes, counts[vote]);
  }
  return consensus;
}

void TeamTally::add(std::span<const std::int32_t> votes, std::size_t classes, std::int32_t label,
                    bool system_is_right, double row_weight) {
  member_errors.resize(votes.size());
  std::size_t right = 0;
  for (std::size_t m = 0; m < votes.size(); ++m) {
    member_errors[m] += votes[m] != label ? row_weight : 0;
    right += votes[m] == label ? 1 : 0;
  }
  oracle_errors += right == 0 ? row_weight : 0;

  const Consensus consensus = consensus_of(votes, classes);
  disputed_rows += consensus.disputed() ? row_weight : 0;
  disputed_errors += consensus.disputed() && !system_is_right ? row_weight : 0;
  pairs += row_weight * pairs_among(consensus.voters);
  differing_pairs += row_weight * (pairs_among(consensus.voters) - consensus.agreeing_pairs);
  failing_pairs += row_weight * pairs_among(consensus.voters - right);

  const std::size_t paired = std::min(votes.size(), most_paired);
  pair_differences.resize(pairs_among(paired));
  for (std::size_t i = 1; i < paired && consensus.disputed(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const bool differ = votes[i] != votes[j] && votes[i] >= 0 && votes[j] >= 0;
      pair_differences[pairs_among(i) + j] += differ ? row_weight : 0;
    }
  }
}

void TeamTally::add(const TeamTally& other) {
  add_counts(member_errors, other.member_errors);
  add_counts(pair_differences, other.pair_differences);
  oracle_errors += other.oracle_errors;
  disputed_rows += other.disputed_rows;
  disputed_errors += other.disputed_errors;
  pairs += other.pairs;
  differing_pairs += other.differing_pairs;
  failing_pairs += other.failing_pairs;
}

}  // namespace moot
