#include "study/studies/split_loop.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"

namespace moot {
namespace {

/// A guess at how long one split takes, relative to those of other data.
double split_size(const Dataset& data) {
  return data.rows() * std::sqrt(1.0 * data.columns.size() * data.classes.size());
}

}  // namespace

std::size_t splits_asked_for(const Experiment& experiment) {
  if (experiment.data == nullptr) fail<WrongCall>("an experiment needs its data");
  return folds_of(*experiment.data, experiment.protocol) * experiment.protocol.repeats;
}

std::size_t count_splits(const Experiment& experiment) {
  splits_asked_for(experiment);
  return Splits(*experiment.data, experiment.protocol).count();
}

void each_split(std::span<const Experiment> experiments,
                const std::function<void(SplitNumber, const Split&)>& work,
                const std::function<bool(SplitNumber)>& wanted,
                const std::function<void(std::size_t)>& finished) {
  std::vector<std::vector<std::size_t>> pending(experiments.size());
  // All are made first, so that data which cannot be split is refused before any long work.
  std::vector<Splits> all_splits;
  std::size_t steps = 0;
  double total_size = 0;
  for (std::size_t e = 0; e < experiments.size(); ++e) {
    const std::size_t count = splits_asked_for(experiments[e]);
    all_splits.emplace_back(*experiments[e].data, experiments[e].protocol);
    for (std::size_t split = 0; split < count; ++split) {
      if (!wanted || wanted({e, split})) pending[e].push_back(split);
    }
    steps += pending[e].size();
    total_size += pending[e].size() * split_size(*experiments[e].data);
  }
  ProgressCounter progress("folds", steps, total_size);
  for (std::size_t e = 0; e < experiments.size(); ++e) {
    const Splits& splits = all_splits[e];
    if (!pending[e].empty() && pending[e][0] == 0) splits.warn_of_surprises();
    parallel_for(pending[e].size(), [&](std::size_t i) {
      work({e, pending[e][i]}, splits.at(pending[e][i]));
      progress.step(split_size(*experiments[e].data));
    });
    if (finished) finished(e);
  }
}

}  // namespace moot
