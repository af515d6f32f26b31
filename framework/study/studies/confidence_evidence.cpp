#include "study/studies/confidence_evidence.hpp"

#include <cmath>

#include "moot/sdk/matrix.hpp"
#include "study/studies/diagnostics.hpp"
#include "study/studies/scorer.hpp"

namespace moot {

ConfidenceEvidence::ConfidenceEvidence(const FittedSystem& fitted, const Split& split)
    : rows_by_votes(fitted.model.members() + 1) {
  const std::size_t classes = fitted.model.classes().size();
  const std::size_t members = fitted.model.members();
  const std::size_t all = fitted.test_rows.count;
  const std::size_t batch = std::min(all, 1 + (std::size_t{1} << 21) / (members * classes));
  const std::vector<double> weights = test_weights(*split.test_data, split.test);
  std::vector<double> probabilities(batch * classes);
  std::vector<std::int32_t> votes(batch * members);
  std::vector<double> confidences(votes.size());
  std::vector<double> degrees(votes.size() * classes);
  std::vector<double> sum;
  for (std::size_t row = 0; row < all; ++row) {
    const std::size_t r = row % batch;
    if (r == 0) {
      merge_pairs(pairs);
      fitted.predict(
          row, std::min(batch, all - row),
          {probabilities.data(), votes.data(), confidences.data(), nullptr, degrees.data()});
    }
    const double weight = weights.empty() ? 1 : weights[row];
    const std::size_t part =
        (split.test_groups.empty() ? split.test[row] : split.test_groups[row]) % parts;
    const std::int32_t label = fitted.test_labels[row];
    const std::size_t most_votes = consensus_of({&votes[r * members], members}, classes).most_votes;
    sum.assign(classes, 0);
    for (std::size_t i = r * members; i < (r + 1) * members; ++i) {
      if (votes[i] < 0) continue;
      for (std::size_t k = 0; k < classes; ++k) sum[k] += degrees[i * classes + k];
      const double ok = votes[i] == label ? weight : 0;
      if (std::isfinite(confidences[i]))
        pairs.push_back({confidences[i], most_votes, ok, weight - ok, part});
    }
    const auto is_wrong = [&](std::span<const double> answer) {
      return argmax(answer) != static_cast<std::size_t>(label);
    };
    rows_by_votes[most_votes] += weight;
    rows[part] += weight;
    errors[part] += is_wrong({&probabilities[r * classes], classes}) ? weight : 0;
    mean_errors[part] += is_wrong(sum) ? weight : 0;
  }
  merge_pairs(pairs);
}

void ConfidenceEvidence::add(const ConfidenceEvidence& other) {
  pairs.insert(pairs.end(), other.pairs.begin(), other.pairs.end());
  rows_by_votes.resize(other.rows_by_votes.size());
  for (std::size_t s = 0; s < rows_by_votes.size(); ++s) rows_by_votes[s] += other.rows_by_votes[s];
  for (std::size_t part = 0; part < parts; ++part) {
    rows[part] += other.rows[part];
    errors[part] += other.errors[part];
    mean_errors[part] += other.mean_errors[part];
  }
}

}  // namespace moot
