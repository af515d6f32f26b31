#include "model/fold_scores.hpp"

#include "statistics/losses.hpp"

namespace moot {
namespace {

/// degrees_of(r) gives the probabilities of a validation row, or zeros for no answer.
template <class DegreesOf>
FoldScores::Score score_of(const Validation& validation, std::size_t classes,
                           const DegreesOf& degrees_of) {
  double total = 0;
  FoldScores::Score sums{0, 0};
  for (std::size_t r = 0; r < validation.labels.size(); ++r) {
    const double* degrees = degrees_of(r);
    const double* likeliest = std::max_element(degrees, degrees + classes);
    if (*likeliest == 0) continue;
    const double weight = validation.row_weights.empty() ? 1 : validation.row_weights[r];
    total += weight;
    sums.log_loss += weight * log_loss_of(degrees[validation.labels[r]]);
    sums.error += likeliest - degrees != validation.labels[r] ? weight : 0;
  }
  return total > 0 ? FoldScores::Score{sums.log_loss / total, sums.error / total}
                   : FoldScores::Score();
}

}  // namespace

FoldScores::FoldScores(const Validation& validation, const HeldOutAnswers& answers) {
  const std::size_t count = validation.votes.size() / validation.labels.size();
  const std::size_t classes = answers.classes;
  for (std::size_t m = 0; m < count; ++m) {
    members.push_back(score_of(validation, classes,
                               [&](std::size_t r) { return validation.degrees[r * count + m]; }));
  }
  system = score_of(validation, classes, [&](std::size_t r) { return answers.row(r).data(); });
}

}  // namespace moot
