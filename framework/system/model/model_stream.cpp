// Observing rows and learning their labels.
#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "data/labels.hpp"
#include "system/model/model_state.hpp"

namespace moot {
namespace {

void remember_columns(const Frame& row, const TypedColumns& columns, Pending& pending) {
  columns.copy_to_keep(row.values, pending.values);
  pending.texts.resize(row.width);
  for (std::size_t c = 0; c < row.width; ++c) {
    const bool has_text =
        row.texts != nullptr && columns.all()[c].holds_text() && row.texts[c] != nullptr;
    pending.texts[c] = has_text ? row.texts[c] : "";
  }
}

/// Appends the class if it is new.
std::int32_t class_to_learn(Model& model, std::string_view label) {
  const std::int32_t known = model.find_class(label);
  if (known < 0) return static_cast<std::int32_t>(model.add_class(label));
  const std::string& name = model.classes()[known];
  if (name != label && (model.schema().label_type == LabelType::text ||
                        find_same_class(model.classes(), label) < 0)) {
    warn(
        fmt::format("the label '{}' is taken for the class '{}'; if it is another, name it with {}",
                    label, name, option("classes")));
  }
  return known;
}

void teach_members(ModelState& model, const Pending& row, std::int32_t label, moot_time time,
                   const double* row_weight) {
  const Team& team = *model.team;
  const Frame features_only[] = {{}, {row.features.data(), nullptr, row.features.size()}};
  FramedRows input{features_only, {0, 1}};
  const Scratch<const char*> texts(row.texts.size());
  if (team.learns_from_columns()) {
    for (std::size_t c = 0; c < texts.size(); ++c)
      texts[c] = row.texts[c].empty() ? nullptr : row.texts[c].c_str();
    std::size_t counted_before = 0;
    input = team.encoder.encode({1, row.values.data(), texts.data()}, team.classes.size(),
                                model.stream.buffers, counted_before);
  }
  for (Learner* learner : team.online_learners()) learner->learn(input, label, time, row_weight);
}

}  // namespace

void Model::State::require_room_for_class(const std::string& advice) const {
  const auto require = [&](const Instance& instance) { instance.require_room_for_class(advice); };
  if (!system.spec().monotone.empty())
    fail("{}: monotone: is for two classes, so the model takes no third", system.spec().source);
  for (const auto& learner : team->learners()) learner->require_room_for_class(advice);
  team->encoder.each_instance(require);
  for (const Instance* instance : combiner.instances()) require(*instance);
}

bool add_late_column(Model& model, const std::string& name) {
  ModelState& state = ModelAccess::state(model);
  const std::optional<Renewal>& renewal = state.renewal;
  TypicalCells& typical_cells = state.typical_cells;
  if (!renewal || !renewal->takes_columns()) return false;
  state.team->encoder.add_late_column(name);
  if (!typical_cells.of_input.empty()) typical_cells.of_input.push_back({{std::nan(""), "", 1}});
  if (!renewal->takes_columns()) {
    warn(fmt::format("the stream has had the limit of {} new columns; any after {} are not learnt",
                     limits::late_columns, shown(name)));
  }
  return true;
}

void set_late_cell(Model& model, Ticket ticket, std::size_t input, std::string text) {
  Pending* pending = ModelAccess::state(model).tickets.find(ticket);
  if (pending == nullptr) return;
  pending->widen(model.schema().inputs.size());
  pending->texts[input] = std::move(text);
}

void require_room_for_class(const Model& whole, std::string_view label) {
  const ModelState& model = ModelAccess::state(whole);
  if (model.team->has_unnamed_class()) return;
  if (model.team->classes.size() >= limits::classes) {
    fail("the class '{}' is past the limit of {} classes", label, limits::classes);
  }
  if (!model.decision.rule.loss.empty()) {
    fail(
        "{}: decision.loss has no losses for the new class '{}'; name every class at the start "
        "with {}",
        model.system.spec().source, label, option("classes"));
  }
  model.require_room_for_class(
      fmt::format("cannot take the new class '{}'; name every class at the start with {}", label,
                  option("classes")));
}

Observation Model::observe(const Rows& row, std::size_t* unseen) {
  if (row.count != 1) fail<WrongCall>("observe takes one row, not {}", row.count);
  if (steps() == 0) go_live(*this);
  const Team& team = *state_->team;
  Combiner& combiner = state_->combiner;
  auto& [buffers, outputs, block] = state_->stream;
  Pending& pending = state_->tickets.draft();

  std::size_t uncounted = 0;
  team.answer(row, buffers, outputs, unseen != nullptr ? *unseen : uncounted);
  if (team.learns_from_columns())
    remember_columns(buffers.frames[columns_frame], team.encoder.columns, pending);
  if (combiner.learns_from_degrees()) pending.degrees.keep(outputs, team.degree_shape());
  block.open(combiner,
             {1, buffers.features[0].data(), outputs.votes.data(), outputs.degrees.data()});
  // The cells stay where they are, and now belong to the ticket.
  pending.features.swap(buffers.features[0]);
  pending.votes.swap(outputs.votes);
  pending.probabilities.resize(team.classes.size());
  combiner.observe(block, steps() + 1, pending.probabilities.data(), pending.payload);
  if (state_->awaits_first_label)
    fitted_part_of(*this)->predict(row, {.probabilities = pending.probabilities.data()});
  return {state_->tickets.issue(), pending.probabilities};
}

bool Model::learn(Ticket ticket, std::string_view label) {
  return learn_weighted(ticket, label, 1);
}

bool Model::learn_weighted(Ticket ticket, std::string_view label, double row_weight) {
  check_row_weight(row_weight);
  Pending* pending = state_->tickets.find(ticket);
  if (pending == nullptr) return false;
  const std::int32_t truth = class_to_learn(*this, label);
  if (row_weight > 0) {
    state_->awaits_first_label = false;
    row_weight = state_->stream_weights.scaled(row_weight);
    const double* weight = row_weight != 1 ? &row_weight : nullptr;
    const moot_time time{ticket, steps()};
    auto& [buffers, outputs, block] = state_->stream;
    pending->degrees.recall(pending->votes, pending->probabilities.size(),
                            state_->team->degree_shape(), outputs);
    const BlockRows row{1,
                        pending->features.data(),
                        pending->votes.data(),
                        outputs.degrees.data(),
                        &truth,
                        nullptr,
                        weight};
    state_->combiner.learn(block, row, time, pending->payload);
    if (state_->window) state_->window->add(row);
    if (state_->renewal) pending->widen(schema().inputs.size());
    if (!state_->team->online_learners().empty())
      teach_members(*state_, *pending, truth, time, weight);
    const bool was_wrong =
        (state_->drift || state_->renewal) &&
        decision().decide(pending->probabilities) != static_cast<std::size_t>(truth);
    if (state_->drift) {
      const std::span<const std::int32_t> votes = pending->votes;
      state_->drift->add(was_wrong ? 1 : 0, state_->combiner.learns() ? votes : votes.first(0),
                         truth);
    }
    if (state_->renewal) state_->renewal->learn(*pending, truth, row_weight, time, was_wrong);
    if (state_->window) state_->window->refit_if_due();
  }
  state_->tickets.close(ticket);
  return true;
}

bool Model::learns() const {
  return system().spec().live || state_->combiner.learns() ||
         !state_->team->online_learners().empty() ||
         (state_->renewal && !state_->renewal->slots().empty());
}

void Model::discard(Ticket ticket) {
  if (state_->tickets.find(ticket) != nullptr) state_->tickets.close(ticket);
}

std::int32_t Model::find_class(std::string_view label) const {
  return label.empty() ? -1 : moot::find_class(classes(), label);
}

std::size_t Model::add_class(std::string_view label) {
  // Whoever names a class means that one, so "A" is not taken for "a", nor a text 4.10 for 4.1.
  const bool is_text = schema().label_type == LabelType::text;
  if (label.empty()) fail("a label cannot be empty");
  const std::int32_t known = find_same_class(classes(), label);
  if (known >= 0 && (!is_text || classes()[known] == label)) return known;
  if (state_->team->has_unnamed_class()) {
    state_->team->name_last_class(std::string(label));
    return classes().size() - 1;
  }
  // Every component is asked before any is changed.
  require_room_for_class(*this, label);
  for (Instance* instance : state_->combiner.instances()) instance->add_class(std::string(label));
  state_->team->add_class(std::string(label));
  return classes().size() - 1;
}

std::span<const double> Model::issued(Ticket ticket) const {
  const Pending* pending = state_->tickets.find(ticket);
  return pending != nullptr ? pending->probabilities : std::span<const double>();
}

void Model::set_ticket_limit(std::size_t limit) { state_->tickets.set_limit(limit); }
std::uint64_t Model::drifts() const { return state_->drift ? state_->drift->drifts() : 0; }
std::uint64_t Model::steps() const { return state_->tickets.steps(); }
std::size_t Model::open_tickets() const { return state_->tickets.open(); }
std::uint64_t Model::expired_tickets() const { return state_->tickets.expired(); }

}  // namespace moot
