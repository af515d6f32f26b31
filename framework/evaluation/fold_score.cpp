#include "evaluation/fold_score.hpp"

#include "base/stopwatch.hpp"
#include "data/labels.hpp"
#include "evaluation/fold.hpp"
#include "evaluation/losses.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {
namespace {

const std::string& commonest_class(const Dataset& data, const RowNumbers& rows) {
  std::vector<double> counts(data.classes.size());
  for (const std::uint32_t row : rows) ++counts[data.labels[row]];
  return data.classes[argmax(counts)];
}

FoldScore score_system(const FittedSystem& fitted, const std::string& majority) {
  constexpr std::size_t batch = 16384;
  const Model& model = fitted.model;
  const std::size_t classes = model.classes().size();
  const std::size_t members = model.members();
  const std::int32_t commonest = find_class(model.classes(), majority);
  FoldScore score{.rows = fitted.test_rows.count, .fit_seconds = fitted.fit_seconds};
  score.member_errors.resize(members);
  std::vector<double> probabilities(std::min(batch, score.rows) * classes);
  std::vector<std::int32_t> votes(std::min(batch, score.rows) * members);
  for (std::size_t first = 0; first < score.rows; first += batch) {
    const std::size_t count = std::min(batch, score.rows - first);
    const Stopwatch clock;
    model.predict(slice(fitted.test_rows, model.schema().inputs.size(), first, count),
                  {.probabilities = probabilities.data(), .votes = votes.data()});
    score.predict_seconds += clock.seconds();
    for (std::size_t r = 0; r < count; ++r) {
      const std::int32_t label = fitted.test_labels[first + r];
      const std::span<const double> answer(&probabilities[r * classes], classes);
      score.errors += argmax(answer) != static_cast<std::size_t>(label) ? 1 : 0;
      score.log_loss_sum += log_loss_of(answer[label]);
      score.majority_errors += label != commonest ? 1 : 0;
      std::size_t wrong = 0;
      for (std::size_t m = 0; m < members; ++m) {
        const std::size_t miss = votes[r * members + m] != label ? 1 : 0;
        score.member_errors[m] += miss;
        wrong += miss;
      }
      score.oracle_errors += wrong == members ? 1 : 0;
    }
  }
  return score;
}

}  // namespace

std::vector<FoldScore> score_fold(std::span<const System> systems, const Dataset& data,
                                  const Split& split) {
  std::vector<FoldScore> scores(systems.size());
  fit_systems(systems, data, split, [&](const FittedSystem& fitted) {
    scores[fitted.index] = score_system(fitted, commonest_class(data, split.training));
  });
  return scores;
}

}  // namespace moot
