#include "system/team/learner.hpp"

#include "system/team/learner_file.hpp"

namespace moot {

std::size_t Learner::members() const {
  std::size_t count = 0;
  for (const auto& part : parts_) count += part->members();
  return count;
}

void Learner::answer(const FramedRows& input, AnswerSink& sink) const {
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

void Learner::learn(const FramedRows& row, std::int32_t label, moot_time time,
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

void Learner::mark_frames(std::vector<bool>& is_read) const {
  for (const auto& part : parts_) part->mark_frames(is_read);
}

void Learner::save(Archive& archive) { save_learners(archive, parts_); }

}  // namespace moot
