// How good a team's members are, and how much they differ.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace moot {

/// The votes of one row. Members that abstain count in neither figure.
struct Consensus {
  std::size_t voters = 0;
  /// The votes for the class that has the most.
  std::size_t most_votes = 0;
  /// Pairs of voters that chose the same class.
  std::size_t agreeing_pairs = 0;

  /// True in the region of disagreement (Tomas, 2008, chapter 3).
  [[nodiscard]] bool disputed() const { return most_votes < voters; }
};

Consensus consensus_of(std::span<const std::int32_t> votes, std::size_t classes);

/// Counts of test rows, each by its row weight.
struct TeamTally {
  /// Only this many members, the first, are also tallied pair by pair.
  static constexpr std::size_t most_paired = 24;

  /// An abstention is an error here.
  std::vector<double> member_errors;
  double oracle_errors = 0;
  double disputed_rows = 0;
  /// The system's errors among the disputed rows.
  double disputed_errors = 0;
  /// Summed over the rows: pairs of voters, those that differ, and those that are both wrong.
  double pairs = 0;
  double differing_pairs = 0;
  double failing_pairs = 0;
  /// For members i > j, at i (i - 1) / 2 + j: rows where both voted, and differently.
  std::vector<double> pair_differences;

  void add(std::span<const std::int32_t> votes, std::size_t classes, std::int32_t label,
           bool system_is_right, double row_weight = 1);
  void add(const TeamTally& other);
};

}  // namespace moot
