#include "studies/fold_score.hpp"

#include "data/labels.hpp"
#include "moot/sdk/matrix.hpp"
#include "stream/stream_score.hpp"
#include "studies/fold.hpp"

namespace moot {
namespace {

const std::string& commonest_class(const Dataset& data, const RowNumbers& rows) {
  std::vector<double> counts(data.classes.size());
  for (const std::uint32_t row : rows) ++counts[data.labels[row]];
  return data.classes[argmax(counts)];
}

/// Appends to `hits` whether each row was right.
FoldScore score_system(const FittedSystem& fitted, const std::string& majority,
                       std::vector<bool>& hits) {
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
      hits.push_back(score.predictions.add({&probabilities[r * classes], classes}, label));
      score.team.add({&votes[r * members], members}, classes, label, hits.back());
      score.majority_errors += label != commonest ? 1 : 0;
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
  fit_systems(systems, data, split, [&](const FittedSystem& fitted) {
    FoldScore& score = scores.systems[fitted.index];
    score = score_system(fitted, majority, hits[fitted.index]);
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
