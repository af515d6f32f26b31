#include "system/team/learner_file.hpp"

#include "system/team/absent.hpp"
#include "system/team/bag.hpp"
#include "system/team/boosted_series.hpp"
#include "system/team/classifier_learner.hpp"
#include "system/team/nested_system.hpp"
#include "system/team/refitted.hpp"
#include "system/team/twin.hpp"

namespace moot {
namespace {

std::unique_ptr<Learner> load_learner(Archive& archive, const LearnerContext& context,
                                      std::size_t member, std::optional<LearnerKind> outer) {
  using enum LearnerKind;
  LearnerKind kind = single;
  archive(kind);
  archive.require(kind <= refitted && (!outer || kind < *outer) && member < context.system.members);
  if (kind == absent)
    return std::make_unique<AbsentMembers>(archive, context.system.members - member);
  if (kind == refitted) return Refitted::load(archive, context, member);
  if (kind != single)
    return wrap_loaded(archive, context, kind, load_learners(archive, context, member, kind));
  // The first learner of a live system is the fitted one, which answers for its own members too.
  MemberPlan plan(context.system, std::max(member, context.system.fitted_members));
  archive(plan);
  plan.check(archive, context.encoder);
  if (plan.entry->system) return load_nested_system(std::move(plan), context, archive);
  return std::make_unique<ClassifierLearner>(std::move(plan), context, archive);
}

}  // namespace

void save_learners(Archive& archive, const Learners& learners) {
  std::size_t count = learners.size();
  archive(count);
  for (const auto& learner : learners) {
    LearnerKind kind = learner->kind();
    archive(kind);
    learner->save(archive);
  }
}

Learners load_learners(Archive& archive, const LearnerContext& context, std::size_t first_member,
                       std::optional<LearnerKind> outer) {
  std::size_t count = 0;
  archive(count);
  Learners learners;
  for (std::size_t member = first_member; learners.size() < count;) {
    learners.push_back(load_learner(archive, context, member, outer));
    // The copies in a bag all stand for the same members.
    if (outer != LearnerKind::bag) member += learners.back()->members();
  }
  return learners;
}

std::unique_ptr<Learner> wrap_loaded(const Archive& archive, const LearnerContext& context,
                                     LearnerKind kind, Learners parts) {
  archive.require(!parts.empty());
  if (kind == LearnerKind::boosted_series) return std::make_unique<BoostedSeries>(std::move(parts));
  if (kind == LearnerKind::twin) {
    archive.require(parts.size() == 1 && context.classes.size() == 2);
    return std::make_unique<Twin>(std::move(parts[0]));
  }
  for (const auto& copy : parts) archive.require(copy->members() == parts[0]->members());
  return std::make_unique<Bag>(std::move(parts));
}

}  // namespace moot
