#include "team/learner.hpp"

#include "base/parallel.hpp"
#include "team/absent.hpp"
#include "team/bag.hpp"
#include "team/boosted_series.hpp"
#include "team/own_data.hpp"
#include "team/refitted.hpp"
#include "team/training_set.hpp"
#include "team/twin.hpp"

namespace moot {

std::size_t Learner::members() const {
  std::size_t count = 0;
  for (const auto& part : parts_) count += part->members();
  return count;
}

void Learner::answer(const TeamInput& input, AnswerSink& sink) const {
  for (const auto& part : parts_) part->answer(input, sink);
}

std::size_t Learner::stored_members() const {
  std::size_t count = 0;
  for (const auto& part : parts_) count += part->stored_members();
  return count;
}

void Learner::share_tables(std::vector<std::shared_ptr<const void>>& tables) const {
  for (const auto& part : parts_) part->share_tables(tables);
}

bool Learner::learns() const { return std::ranges::any_of(parts_, &Learner::learns); }

void Learner::learn(const TeamInput& row, std::int32_t label, moot_time time,
                    const double* row_weight) {
  for (const auto& part : parts_) part->learn(row, label, time, row_weight);
}

void Learner::require_room_for_class(const std::string& advice) const {
  for (const auto& part : parts_) part->require_room_for_class(advice);
}

void Learner::add_class(const std::string& label) {
  for (const auto& part : parts_) part->add_class(label);
}

void Learner::name_last_class(const std::string& label) {
  for (const auto& part : parts_) part->name_last_class(label);
}

void Learner::each_instance(const std::function<void(Instance&)>& visit) const {
  for (const auto& part : parts_) part->each_instance(visit);
}

TeamOutputs answers_on(const Learner& learner, const TrainingSet& set, const RowNumbers& rows) {
  const std::size_t rows_per_task = 384 * block_factor(set.team().spec());
  const std::size_t members = learner.members();
  const std::size_t stored = learner.stored_members() * set.team().degree_width();
  TeamOutputs out;
  out.open(rows.size(), members, stored);
  parallel_chunks(rows.size(), rows_per_task, [&](std::size_t first, std::size_t count) {
    AnswerSink sink{&out.votes[first * members], &out.degrees[first * members], members,
                    out.storage.data() + first * stored};
    learner.answer(set.input(RowRange::of(rows)).part(first, count), sink);
  });
  return out;
}

void transfer_learner(Archive& archive, std::unique_ptr<Learner>& learner,
                      const LearnerPlace& place, std::optional<LearnerKind> outer) {
  using enum LearnerKind;
  LearnerKind kind = learner ? learner->kind() : single;
  archive(kind);
  if (archive.loading()) {
    archive.require(kind <= refitted && (!outer || kind < *outer) &&
                    place.member < place.team.members());
    if (kind == single) learner = place.team.make_single(place, {});
    if (kind == twin) learner = std::make_unique<Twin>(place);
    if (kind == boosted_series) learner = std::make_unique<BoostedSeries>(place);
    if (kind == bag) learner = std::make_unique<Bag>(place);
    if (kind == own_data) learner = std::make_unique<OwnData>(place);
    if (kind == absent) learner = std::make_unique<AbsentMembers>(place);
    if (kind == refitted) learner = std::make_unique<Refitted>(place);
  }
  learner->state(archive);
}

}  // namespace moot
