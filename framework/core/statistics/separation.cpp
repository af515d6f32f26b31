#include "core/statistics/separation.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace moot {
namespace {

/// Keeps points that are evenly spaced along the curve, whose length in this metric is 2.
std::vector<std::array<double, 2>> thinned_curve(const std::vector<std::array<double, 2>>& curve) {
  constexpr std::size_t most = 64;
  if (curve.size() <= most) return curve;
  std::vector<std::array<double, 2>> kept = {curve[0]};
  for (const auto& point : curve) {
    const double moved = point[0] + point[1] - kept.back()[0] - kept.back()[1];
    if (moved >= 2.0 / (most - 2) || &point == &curve.back()) kept.push_back(point);
  }
  return kept;
}

}  // namespace

void merge_pairs(std::vector<PairCount>& pairs) {
  const auto key = [](const PairCount& pair) {
    return std::tuple(-pair.confidence, pair.most_votes, pair.part);
  };
  std::ranges::sort(pairs, {}, key);
  std::vector<PairCount> merged;
  for (const PairCount& pair : pairs) {
    if (merged.empty() || key(merged.back()) != key(pair)) {
      merged.push_back({pair.confidence, pair.most_votes, 0, 0, pair.part});
    }
    merged.back().ok += pair.ok;
    merged.back().nok += pair.nok;
  }
  pairs = std::move(merged);
}

std::array<double, 2> confidence_range(const std::vector<PairCount>& pairs) {
  if (pairs.empty()) return {0, 1};
  return {std::min(0.0, pairs.back().confidence), std::max(1.0, pairs.front().confidence)};
}

Separation separation_of(const std::vector<PairCount>& pairs, std::size_t s,
                         std::optional<std::size_t> left_out_part) {
  const auto [low, high] = confidence_range(pairs);
  Separation separation;
  std::vector<std::array<double, 2>> curve = {{0, 0}};
  double last = std::nan("");
  for (const PairCount& pair : pairs) {
    if (pair.most_votes > s || pair.part == left_out_part) continue;
    const auto bin = std::lround((pair.confidence - low) / (high - low) * (Separation::bins - 1));
    separation.ok.at(bin) += pair.ok;
    separation.nok.at(bin) += pair.nok;
    if (pair.confidence != last) curve.push_back(curve.back());
    last = pair.confidence;
    curve.back()[0] += pair.nok;
    curve.back()[1] += pair.ok;
  }
  const auto [nok, ok] = curve.back();
  if (nok == 0 || ok == 0) {
    separation.auc = std::nan("");
    return separation;
  }
  for (std::size_t i = 1; i < curve.size(); ++i) {
    separation.auc += (curve[i][0] - curve[i - 1][0]) * (curve[i][1] + curve[i - 1][1]) / 2;
  }
  separation.auc /= ok * nok;
  for (auto& point : curve) point = {point[0] / nok, point[1] / ok};
  separation.roc = thinned_curve(curve);
  return separation;
}

}  // namespace moot
