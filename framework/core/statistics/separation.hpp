// How well confidences separate right votes (OK) from wrong ones (NOK), after Štefka and Holeňa
// (2008).
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace moot {

/// (row, member) pairs that share a confidence, on rows whose leading class got `most_votes`.
struct PairCount {
  double confidence = 0;
  std::size_t most_votes = 0;
  /// The weights of the right votes and of the wrong ones.
  double ok = 0;
  double nok = 0;
  /// The rows are dealt into a few parts, which a jackknife leaves out in turn.
  std::size_t part = 0;
};

/// Sorts by falling confidence, and adds up equal entries.
void merge_pairs(std::vector<PairCount>& pairs);

/// How well confidence separates right votes from wrong ones on the unclear rows U(s).
struct Separation {
  /// Odd, with bins centred on both ends, so that each share of 20 neighbours has its own.
  static constexpr std::size_t bins = 21;

  /// Ties count one half. NaN without both kinds of pair.
  double auc = 0;
  std::array<double, bins> ok{};
  std::array<double, bins> nok{};
  /// Shares of NOK and of OK pairs at or above each confidence; thinned if there are over 64.
  std::vector<std::array<double, 2>> roc;
};

/// The histograms' range: [0, 1] unless some confidence lies outside. `pairs` are merged.
std::array<double, 2> confidence_range(const std::vector<PairCount>& pairs);
Separation separation_of(const std::vector<PairCount>& pairs, std::size_t s,
                         std::optional<std::size_t> left_out_part = {});

}  // namespace moot
