// An aggregator's answers on its own validation rows flatter it. So the folds are gathered into
// three parts, and each is answered by a fresh aggregator that was fitted on the other two.
#include <set>

#include "base/parallel.hpp"
#include "combine/combiner.hpp"

namespace moot {

std::vector<double> Combiner::cross_fitted_answers(const Validation& validation) const {
  const std::size_t members = team_.members();
  const std::size_t classes = team_.classes.size();
  const RowNumbers numbers = first_rows(validation.labels.size());
  // A validation row's confidences already leave that row out, so they serve every part.
  LiveBlock whole;
  whole.open(*this, rows_of(validation, numbers.data()));
  const double* scored = whole.confidences();
  const std::span confidences(scored, scored != nullptr ? numbers.size() * members : 0);

  constexpr std::size_t most_parts = 3;
  const std::set<std::uint32_t> folds(validation.folds.begin(), validation.folds.end());
  std::vector<std::uint32_t> parts = validation.folds;
  for (std::uint32_t& part : parts)
    part = std::distance(folds.begin(), folds.find(part)) % most_parts;
  std::vector<double> answers(numbers.size() * classes);
  // Whatever the fresh aggregators have to warn of, this one has said.
  const CallScope quiet({.on_warning = [](const std::string& /*message*/) {}});
  parallel_for(std::min(folds.size(), most_parts), [&](std::size_t part) {
    Combiner fresh(system_, team_, Parts::aggregator_alone);
    const RowNumbers others = rows_outside(parts, part);
    fresh.fit(validation.part(others), picked_rows(confidences, members, others));

    const RowNumbers own = rows_in(parts, part);
    const Validation held = validation.part(own);
    LiveBlock live;
    live.open(fresh, {own.size(), held.features.data(), held.votes.data(), held.degrees.data()});
    live.take_confidences(picked_rows(confidences, members, own));
    std::vector<double> probabilities(own.size() * classes);
    fresh.combine(live, probabilities.data(), nullptr);
    for (std::size_t r = 0; r < own.size(); ++r)
      std::copy_n(&probabilities[r * classes], classes, &answers[own[r] * classes]);
  });
  return answers;
}

}  // namespace moot
