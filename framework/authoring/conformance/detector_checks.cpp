// A detector's signals, on series of losses.
#include "authoring/conformance/answers.hpp"
#include "authoring/conformance/checks.hpp"
#include "core/base/fail.hpp"
#include "system/model/model_parts.hpp"

namespace moot::conformance {
namespace {

/// 1 for each drift, on losses that are 1 with that chance and otherwise 0.
std::vector<double> signals_of(Model& model, std::size_t count, double chance, std::uint64_t seed) {
  Random random(seed);
  std::vector<double> signals(count);
  for (double& signal : signals)
    signal = feed_detector(model, random.uniform() < chance ? 1 : 0) ? 1 : 0;
  return signals;
}

}  // namespace

void check_signals(const Harness& harness) {
  constexpr std::size_t rows = 3000;
  Model model = harness.fit(harness.sample.training);
  signals_of(model, rows, 0, harness.seed);
  if (model.drifts() > 0) fail("signalled a drift, though every loss was 0");
  model = harness.fit(harness.sample.training);
  signals_of(model, rows, 0.1, harness.seed);
  const std::uint64_t before = model.drifts();
  signals_of(model, rows, 0.9, harness.seed);
  const std::uint64_t signalled = model.drifts() - before;
  if (signalled == 0) fail("missed a rise of the mean loss from 0.1 to 0.9 for {} rows", rows);
  if (signalled > rows / 20) fail("signalled one rise {} times; it must start afresh", signalled);
}

void check_resumed_signals(const Harness& harness) {
  Model model = harness.fit(harness.sample.training);
  Model copy = harness.fit(harness.sample.training);
  for (std::size_t part = 0; part < 60; ++part) {
    const double chance = part % 20 < 12 ? 0.1 : 0.6;
    require_same(signals_of(model, 70, chance, part), signals_of(copy, 70, chance, part),
                 "a signal", "after a checkpoint");
    copy = reloaded(copy, harness.registry);
  }
}

}  // namespace moot::conformance
