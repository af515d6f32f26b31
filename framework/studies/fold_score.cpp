#include "studies/fold_score.hpp"

#include "base/fail.hpp"
#include "data/labels.hpp"
#include "data/row_weights.hpp"
#include "moot/sdk/matrix.hpp"
#include "stream/stream_score.hpp"
#include "studies/fold.hpp"

namespace moot {
namespace {

const std::string& commonest_class(const Dataset& data, const RowNumbers& rows) {
  std::vector<double> counts(data.classes.size());
  for (const std::uint32_t row : rows)
    counts[data.labels[row]] += data.weights.empty() ? 1 : data.weights[row];
  return data.classes[argmax(counts)];
}

/// On the scale of all the rows that are tested on, so that folds can be added together.
std::vector<double> test_weights(const Split& split) {
  const Dataset& data = *split.test_data;
  if (data.weights.empty()) return {};
  if (data.weights.size() != data.rows())
    fail<WrongCall>("{}: has {} weights, for {} rows", data.source, data.weights.size(),
                    data.rows());
  std::vector<double> all = data.weights;
  settle_row_weights(all, first_rows(all.size()), data.source);
  std::vector<double> weights = picked(all, split.test);
  if (std::ranges::max(weights) == 0)
    fail("{}: all rows of a fold have the weight 0; lower {}", data.source, option("folds"));
  return weights;
}

/// Appends to `hits` whether each row was right.
FoldScore score_system(const FittedSystem& fitted, const std::string& majority,
                       std::span<const double> weights, std::vector<bool>& hits) {
  constexpr std::size_t batch = 16384;
  const Model& model = fitted.model;
  const std::size_t rows = fitted.test_rows.count;
  const std::size_t classes = model.classes().size();
  const std::size_t members = model.members();
  const std::int32_t commonest = find_class(model.classes(), majority);
  FoldScore score{.fit_seconds = fitted.fit_seconds};
  const Json named = members_record(model);
  named["members"].get_to(score.member_names);
  score.member_labels = named.value("labels", score.member_labels);
  std::vector<double> probabilities(std::min(batch, rows) * classes);
  std::vector<std::int32_t> votes(std::min(batch, rows) * members);
  for (std::size_t first = 0; first < rows; first += batch) {
    const std::size_t count = std::min(batch, rows - first);
    score.predict_seconds += fitted.predict(
        first, count, {.probabilities = probabilities.data(), .votes = votes.data()});
    for (std::size_t r = 0; r < count; ++r) {
      const std::int32_t label = fitted.test_labels[first + r];
      const double weight = weights.empty() ? 1 : weights[first + r];
      const bool hit = score.predictions.add({&probabilities[r * classes], classes}, label, weight);
      if (weight > 0) hits.push_back(hit);
      score.team.add({&votes[r * members], members}, classes, label, hit, weight);
      score.majority_errors += label != commonest ? weight : 0;
    }
  }
  return score;
}

}  // namespace

SplitScore score_fold(std::span<const System> systems, const Dataset& data, const Split& split,
                      bool with_boundaries) {
  SplitScore scores{split.training.size(), std::vector<FoldScore>(systems.size())};
  std::vector<std::vector<bool>> hits(systems.size());
  const std::string& majority = commonest_class(data, split.training);
  const std::vector<double> weights = test_weights(split);
  fit_systems(systems, data, split, [&](const FittedSystem& fitted) {
    FoldScore& score = scores.systems[fitted.index];
    score = score_system(fitted, majority, weights, hits[fitted.index]);
    score.classes = fitted.model.classes();
    if (with_boundaries) {
      score.boundaries = map_boundaries(fitted.model, fitted.test_rows, fitted.test_labels);
    }
  });
  for (std::size_t s = 0; s < systems.size(); ++s) {
    for (const std::vector<bool>& other : hits) {
      std::size_t& lost = scores.systems[s].lost_to.emplace_back();
      for (std::size_t r = 0; r < other.size(); ++r) lost += other[r] && !hits[s][r] ? 1 : 0;
    }
  }
  return scores;
}

}  // namespace moot
