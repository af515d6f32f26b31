// Observing rows and learning their labels.
#include "base/fail.hpp"
#include "base/limits.hpp"
#include "data/labels.hpp"
#include "model/model_state.hpp"

namespace moot {
namespace {

std::vector<Instance*> all_instances(const Model::State& model) {
  std::vector<Instance*> instances = model.combiner.instances();
  for (const Member& member : model.team->members) instances.push_back(&member.instance());
  return instances;
}

/// Appends a class to every component, or to none.
void append_class(Model::State& model, const std::string& label) {
  require_room_for_class(model, label);
  Team& team = *model.team;
  for (Instance* instance : all_instances(model)) instance->add_class(label);
  team.classes.push_back(label);
  for (Member& member : team.members) member.ready(team.classes.size());
}

/// Points `outputs` at a ticket's degrees, padded for any classes added since.
void recall_degrees(const Pending& row, std::size_t classes, TeamOutputs& outputs) {
  const std::size_t members = row.votes.size();
  const std::size_t known = row.probabilities.size();
  const double* degrees = row.degrees.data();
  if (known < classes && !row.degrees.empty()) {
    outputs.storage.assign(members * classes, 0.0);
    for (std::size_t m = 0; m < members; ++m) {
      std::copy_n(degrees + m * known, known, &outputs.storage[m * classes]);
    }
    degrees = outputs.storage.data();
  }
  outputs.degrees.resize(members);
  for (std::size_t m = 0; m < members; ++m) {
    outputs.degrees[m] = row.degrees.empty() ? zero_degrees() : degrees + m * classes;
  }
}

}  // namespace

void require_room_for_class(const Model::State& model, std::string_view label) {
  if (model.team->classes.size() >= limits::classes) {
    fail("the class '{}' is past the limit of {} classes", label, limits::classes);
  }
  const std::string advice = fmt::format(
      "cannot take the new class '{}'; name every class at the start with --classes", label);
  for (const Member& member : model.team->members) {
    if (member.is_twin()) member.instance().refuse("has a label-swapped twin, so it " + advice);
  }
  for (const Instance* instance : all_instances(model)) {
    if (const Instance* refusing = instance->refuses_class()) refusing->refuse(advice);
  }
}

Observation Model::observe(const Rows& row, std::size_t* unseen) {
  if (row.count != 1) fail("observe takes one row, not {}", row.count);
  const Team& team = *state_->team;
  Combiner& combiner = state_->combiner;
  TeamOutputs& outputs = state_->stream.outputs;
  Pending& pending = state_->tickets.draft();
  const std::size_t classes = team.classes.size();

  std::size_t uncounted = 0;
  team.answer(team.prepare(row, pending.features, unseen != nullptr ? *unseen : uncounted),
              outputs);
  pending.votes.swap(outputs.votes);
  if (combiner.learns_from_degrees()) {
    if (outputs.storage.size() == team.members.size() * classes) {
      pending.degrees.swap(outputs.storage);
    } else {
      pending.degrees.clear();
      for (const double* degrees : outputs.degrees) {
        pending.degrees.insert(pending.degrees.end(), degrees, degrees + classes);
      }
    }
  }
  pending.probabilities.resize(classes);
  combiner.observe(
      state_->stream.block.open(
          combiner, {1, pending.features.data(), pending.votes.data(), outputs.degrees.data()}),
      steps() + 1, pending.probabilities.data(), pending.payload);
  return {state_->tickets.issue(), pending.probabilities};
}

bool Model::learn(Ticket ticket, std::string_view label) {
  const Pending* pending = state_->tickets.find(ticket);
  if (pending == nullptr) return false;
  Team& team = *state_->team;
  const auto truth = static_cast<std::int32_t>(add_class(label));

  Combiner& combiner = state_->combiner;
  TeamOutputs& outputs = state_->stream.outputs;
  recall_degrees(*pending, team.classes.size(), outputs);
  const BlockRows row{1, pending->features.data(), pending->votes.data(), outputs.degrees.data(),
                      &truth};
  const moot_time time{ticket, steps()};
  combiner.learn(state_->stream.block.open(combiner, row), time, pending->payload);
  for (Member& member : team.members) {
    if (member.learns()) member.learn(pending->features, truth, time);
  }
  state_->tickets.close(ticket);
  return true;
}

void Model::discard(Ticket ticket) {
  if (state_->tickets.find(ticket) != nullptr) state_->tickets.close(ticket);
}

std::size_t Model::add_class(std::string_view label) {
  const std::int32_t known = find_class(classes(), label);
  if (known >= 0) return known;
  if (label.empty()) fail("a label cannot be empty");
  append_class(*state_, std::string(label));
  return classes().size() - 1;
}

std::span<const double> Model::issued(Ticket ticket) const {
  const Pending* pending = state_->tickets.find(ticket);
  return pending != nullptr ? pending->probabilities : std::span<const double>();
}

void Model::set_ticket_limit(std::size_t limit) { state_->tickets.set_limit(limit); }
std::uint64_t Model::steps() const { return state_->tickets.steps(); }
std::size_t Model::open_tickets() const { return state_->tickets.open(); }
std::uint64_t Model::expired_tickets() const { return state_->tickets.expired(); }

}  // namespace moot
