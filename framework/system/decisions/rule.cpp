#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"
#include "moot/host/decision.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {

std::optional<std::size_t> DecisionRule::decide(std::span<const double> probabilities) const {
  const std::size_t classes = probabilities.size();
  if (classes == 0 || (!loss.empty() && loss.size() != classes * classes) ||
      (thresholded && *thresholded >= classes)) {
    fail<WrongCall>("the decision rule does not suit {} classes", classes);
  }
  std::size_t best = argmax(probabilities);
  if (probabilities[best] < reject_below) return std::nullopt;
  if (thresholded && probabilities[*thresholded] >= threshold) return thresholded;
  if (!thresholded && loss.empty()) return best;
  double least = HUGE_VAL;
  for (std::size_t answer = 0; answer < classes; ++answer) {
    double expected = loss.empty() ? -probabilities[answer] : 0;
    for (std::size_t k = 0; k < classes && !loss.empty(); ++k)
      expected += probabilities[k] * loss[k * classes + answer];
    if (expected < least && answer != thresholded) {
      least = expected;
      best = answer;
    }
  }
  return best;
}

double DecisionRule::cost(std::size_t label, std::optional<std::size_t> answer) const {
  if (loss.empty()) return answer == label ? 0 : 1;
  const auto classes = static_cast<std::size_t>(std::lround(std::sqrt(loss.size())));
  const std::span<const double> of_label = std::span(loss).subspan(label * classes, classes);
  return answer ? of_label[*answer] : std::ranges::max(of_label);
}

}  // namespace moot
