#include "system/decisions/threshold.hpp"

#include <algorithm>
#include <cmath>

namespace moot {

double best_threshold(const HeldOutAnswers& answers, DecisionRule rule, Metric metric) {
  struct Candidate {
    double probability;
    std::size_t label;
    /// While the threshold is out of its reach.
    std::size_t answer;
    double weight;
  };
  const std::size_t positive = rule.thresholded.value_or(0);
  rule.threshold = HUGE_VAL;
  AnswerCounts counts(answers.classes);
  std::vector<Candidate> rows;
  for (std::size_t r = 0; r < answers.rows(); ++r) {
    const std::size_t label = answers.labels[r];
    const std::optional<std::size_t> answer = rule.decide(answers.row(r));
    counts.add(label, answer.value_or(answers.classes), answers.weight(r),
               rule.cost(label, answer));
    if (answer && answers.weight(r) > 0)
      rows.push_back({answers.row(r)[positive], label, *answer, answers.weight(r)});
  }
  std::ranges::stable_sort(rows, std::greater(), &Candidate::probability);

  const auto loss_now = [&] { return info_of(metric).as_loss(counts.score(metric, positive)); };
  double least = loss_now();
  double best = std::nextafter(1.0, 2.0);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& [probability, label, answer, weight] = rows[i];
    counts.add(label, answer, -weight, rule.cost(label, answer));
    counts.add(label, positive, weight, rule.cost(label, positive));
    const double next = i + 1 < rows.size() ? rows[i + 1].probability : -probability;
    if (next == probability && i + 1 < rows.size()) continue;
    if (const double loss = loss_now(); loss < least - 1e-12 || std::isnan(least)) {
      least = loss;
      best = std::min(probability, std::max((probability + next) / 2, std::nextafter(next, 1.0)));
    }
  }
  return best;
}

}  // namespace moot
