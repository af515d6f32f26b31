#include "study/studies/class_curves.hpp"

#include <algorithm>

namespace moot {
namespace {

Json point_json(double threshold, const Ranking::Step& reached) {
  return {
      {"threshold", threshold}, {"found", reached.positives}, {"false_alarms", reached.negatives}};
}

/// A point whenever another hundredth of either kind of row has been passed.
Json curve_json(const Ranking& ranking) {
  const Ranking::Step all = ranking.total();
  Json points = Json::array();
  Ranking::Step reached;
  Ranking::Step shown;
  for (const Ranking::Step& step : ranking.steps()) {
    reached.positives += step.positives;
    reached.negatives += step.negatives;
    if (reached.positives - shown.positives > all.positives / 100 ||
        reached.negatives - shown.negatives > all.negatives / 100 ||
        &step == &ranking.steps().back()) {
      points.push_back(point_json(step.probability, shown = reached));
    }
  }
  return points;
}

Json thresholds_json(const Ranking& ranking) {
  Json points = Json::array();
  Ranking::Step reached;
  auto step = ranking.steps().begin();
  for (const int percent : {90, 80, 70, 60, 50, 40, 30, 20, 15, 10, 5, 2, 1}) {
    for (; step != ranking.steps().end() && step->probability >= percent / 100.0; ++step) {
      reached.positives += step->positives;
      reached.negatives += step->negatives;
    }
    points.push_back(point_json(percent / 100.0, reached));
  }
  return points;
}

/// Rows of one probability stay together, in the bin that holds their middle.
Json calibration_json(const Ranking& ranking) {
  constexpr std::size_t count = 10;
  const double total = ranking.total().weight();
  std::array<Ranking::Step, count> bins{};
  double passed = 0;
  for (const Ranking::Step& step : ranking.steps()) {
    const auto from_top = static_cast<std::size_t>(count * (passed + step.weight() / 2) / total);
    Ranking::Step& bin = bins[count - 1 - std::min(from_top, count - 1)];
    bin.probability += step.probability * step.weight();
    bin.positives += step.positives;
    bin.negatives += step.negatives;
    passed += step.weight();
  }
  Json json = Json::array();
  for (const Ranking::Step& bin : bins) {
    if (bin.weight() == 0) continue;
    json.push_back({{"probability", bin.probability / bin.weight()},
                    {"share", bin.positives / bin.weight()},
                    {"rows", bin.weight()}});
  }
  return json;
}

}  // namespace

Json class_curves(const Ranking& ranking) {
  return {{"rows", ranking.total().positives},
          {"other_rows", ranking.total().negatives},
          {"curve", curve_json(ranking)},
          {"thresholds", thresholds_json(ranking)},
          {"calibration", calibration_json(ranking)}};
}

}  // namespace moot
