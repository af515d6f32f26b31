#include "system/team/member_fit.hpp"

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "system/team/boosted_series.hpp"
#include "system/team/classifier_learner.hpp"
#include "system/team/nested_system.hpp"
#include "system/team/twin.hpp"

namespace moot {

FittedLearner fit_member(const MemberPlan& plan, const FitRows& rows) {
  check_interrupt();
  const auto random_for = [&](Draw purpose) {
    return Random(plan.seed, purpose, plan.member, rows.round);
  };
  std::vector<double> counts =
      draw_rows(plan.rows, rows.places, rows.set.labels(), random_for(Draw::rows));
  if (plan.rows.kind == RowRule::Kind::bootstrap)
    thin_light_rows(counts, rows.set.row_weights(), random_for(Draw::thinning));
  FittedMember member;
  if (rows.lists_drawn && plan.entry->is_trained_here()) {
    member.drawn.assign(counts.begin(), counts.end());
    if (std::ranges::count(counts, 0.0) == 0) {
      warn(fmt::format("{}: {}: a member trains on every row, so none is out of its bag",
                       plan.system->source, plan.entry->path));
    }
  }
  if (rows.reweigh) rows.reweigh(counts);

  const Random random = random_for(Draw::resample);
  std::unique_ptr<Learner> learner =
      plan.entry->system ? fit_nested_system(plan, rows.set, counts, random)
                         : std::make_unique<ClassifierLearner>(
                               plan, rows, rows.set.weighed(std::move(counts)), random);
  // A classifier that was asked to stop may have returned half trained.
  check_interrupt();
  if (plan.entry->swap_labels) learner = std::make_unique<Twin>(std::move(learner));
  const std::size_t members = learner->members();
  return {std::move(learner), std::vector(members, member)};
}

FittedLearner fit_learner(const LearnerPlan& plans, const FitRows& rows) {
  return plans[0].entry->boost ? fit_boosted_series(plans, rows) : fit_member(plans[0], rows);
}

}  // namespace moot
