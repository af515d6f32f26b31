// Members that the aggregator gives no weight only cost room and time, so a system can drop them.
// The host knows no aggregator's insides. It goes by the weights that the aggregator shows, and
// since those may be only part of a member's say, it also has the member abstain, and sees whether
// any answer moves.
#include "system/model/model_state.hpp"
#include "system/team/absent.hpp"

namespace moot {

void drop_unweighted_members(ModelState& model, const Validation& validation) {
  constexpr std::size_t enough_rows = 1000;
  if (!model.system.spec().drops_unweighted || validation.labels.empty() ||
      model.combiner.learns() || model.renewal)
    return;
  const RowNumbers rows = spread_rows(validation.rows(), enough_rows);
  Validation sample = validation.part(rows);

  Team& team = *model.team;
  const auto answers_on_sample = [&](const Validation& outputs, double* weights) {
    std::vector<double> answers(rows.size() * team.classes.size());
    LiveBlock live;
    live.open(model.combiner, {rows.size(), outputs.features.data(), outputs.votes.data(),
                               outputs.degrees.data(), nullptr, rows.data()});
    model.combiner.combine(live, answers.data(), weights);
    return answers;
  };
  std::vector<double> weights(sample.votes.size());
  const std::vector<double> answers = answers_on_sample(sample, weights.data());
  std::vector<bool> has_weight(team.members());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] != 0) has_weight[i % team.members()] = true;
  }
  // Some aggregators show no weights at all.
  if (std::ranges::count(has_weight, true) == 0) return;
  std::size_t first = 0;
  for (std::size_t i = 0; i < team.learners().size(); ++i) {
    const Learner* learner = team.learners()[i].get();
    const std::size_t count = learner->members();
    Validation without = sample;
    without.silence(first, count);
    // A member that learns may come to matter, and one that never answered has shown nothing.
    const bool is_unweighted =
        std::count(has_weight.begin() + first, has_weight.begin() + first + count, true) == 0;
    if (is_unweighted && !learner->learns() && without.votes != sample.votes &&
        answers_on_sample(without, nullptr) == answers) {
      team.replace_learner(i, std::make_unique<AbsentMembers>(count, Absence::dropped));
      sample = std::move(without);
    }
    first += count;
  }
}

}  // namespace moot
