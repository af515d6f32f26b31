#include "system/model/renewal.hpp"

#include <cmath>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "data/labels.hpp"
#include "moot/host/call.hpp"
#include "system/team/draws.hpp"
#include "system/team/planner.hpp"
#include "system/team/refitted.hpp"

namespace moot {
namespace {

/// A member of `live.team` is first fitted when the stream has brought this many labels.
constexpr std::uint64_t first_fit_rows = 20;

std::size_t window_of(const TeamEntry& entry) {
  return entry.renew ? entry.renew->window : default_window;
}

/// A detector says that the errors have risen, but not when. This is the length of the latest run
/// whose errors most exceed the member's usual rate, in standard errors.
std::size_t rows_since_change(const Renewal::Slot& slot) {
  constexpr std::size_t least_rows = 32;
  const double usual = static_cast<double>(slot.errors) / slot.answers;
  const std::string& errors = slot.recent_errors;
  std::size_t best = least_rows;
  double best_score = -HUGE_VAL;
  double excess = 0;
  for (std::size_t length = 1; length <= errors.size(); ++length) {
    excess += errors[errors.size() - length] - usual;
    if (length < least_rows || excess / std::sqrt(length) <= best_score) continue;
    best_score = excess / std::sqrt(length);
    best = length;
  }
  return best;
}

/// Returns a member's error since the last turn. One that has not answered has shown nothing bad.
double recent_error_of(const Renewal::Slot& slot, std::size_t rows) {
  const std::string& errors = slot.recent_errors;
  const std::size_t count = std::min(rows, errors.size());
  return count == 0 ? -1 : std::count(errors.end() - count, errors.end(), 1) / double(count);
}

/// A learner would be flattered by the rows that it has trained on. So each third of the set's last
/// `count` rows is answered by a copy that is fitted without that third. They are runs of rows,
/// since a stream's neighbours in time give each other away.
Validation answers_out_of_fold(const LearnerPlan& plans, const TrainingSet& set,
                               std::size_t count) {
  constexpr std::size_t runs = 3;
  Validation answers;
  for (std::size_t run = 0; run < runs && count >= runs; ++run) {
    RowNumbers rest = first_rows(set.rows());
    const auto first = rest.end() - count + run * count / runs;
    const auto end = rest.end() - count + (run + 1) * count / runs;
    const RowNumbers held(first, end);
    rest.erase(first, end);
    const std::shared_ptr<Learner> copy = fit_learner(plans, {set, rest, 1 + run}).learner;
    const auto outputs = std::make_shared<TeamOutputs>(set.answers_of(*copy, held));
    answers.votes.insert(answers.votes.end(), outputs->votes.begin(), outputs->votes.end());
    answers.degrees.insert(answers.degrees.end(), outputs->degrees.begin(), outputs->degrees.end());
    answers.memory.push_back(outputs);
    copy->share_tables(answers.memory);
  }
  return answers;
}

}  // namespace

Renewal::Renewal(Team& team, Combiner& combiner, LabelledWindow* window)
    : team_(team),
      combiner_(combiner),
      window_(window),
      slots_(slots_of(team)),
      adapts_(std::ranges::any_of(slots_, [](const Slot& slot) { return slot.entry->adapts; })),
      recent_(team, longest_window()),
      new_inputs_(team) {
  for (Slot& slot : slots_) make_detector(slot);
}

std::vector<Renewal::Slot> Renewal::slots_of(const Team& team) {
  std::vector<Slot> slots;
  for (std::size_t i = 0, member = 0; i < team.learners().size();
       member += team.learners()[i++]->members()) {
    const Learner& learner = *team.learners()[i];
    const TeamEntry& entry = team.spec().entry_of(member);
    const bool is_live = team.spec().fitted_members > 0 && i > 0;
    if (is_live && learner.absence() != Absence::skipped) {
      slots.push_back(
          {.learner = i, .member = member, .entry = &entry, .refit_row = first_fit_rows});
    } else if (learner.absence() == Absence::none &&
               (entry.renew || (entry.adapts && learner.learns()))) {
      slots.push_back({i, member, &entry});
    }
  }
  return slots;
}

std::size_t Renewal::longest_window() const {
  std::size_t longest = 0;
  for (const Slot& slot : slots_) longest = std::max(longest, window_of(*slot.entry));
  return longest;
}

bool Renewal::takes_columns() const {
  // A live system keeps the columns that it was fitted on.
  if (team_.spec().fitted_members > 0) return false;
  // The late ones come last, so one look tells whether there are that many.
  const std::vector<Schema::Input>& inputs = team_.encoder.schema.inputs;
  return adapts_ && (inputs.size() < limits::late_columns ||
                     !inputs[inputs.size() - limits::late_columns].is_late);
}

void Renewal::make_detector(Slot& slot) const {
  const std::optional<RenewRule>& rule = slot.entry->renew;
  if (!rule || !rule->on.component) return;
  slot.detector = std::make_unique<DriftDetector>(
      rule->on, team_.spec(), Random(team_.seed, Draw::detector, slot.member).next());
}

void Renewal::start_from(const WeightedRows& training, double weight_scale) {
  if (slots_.empty()) return;
  const Dataset& data = *training.data;
  RowNumbers places = first_rows(training.size());
  if (const std::vector<double>& times = training.rule.times; !times.empty())
    std::ranges::stable_sort(places, {}, [&](std::uint32_t r) { return times[r]; });
  const WeightedRows latest = training.part(
      std::span(places).last(std::min(places.size(), std::max(longest_window(), default_window))));
  const RowNumbers& rows = latest.numbers;
  const std::vector<double> weights = latest.fit_weights();
  BoundRows bound(data, team_.encoder.schema, rows);
  new_inputs_.start_from(bound.rows());
  SparseStore store;
  const Frame frame = team_.encoder.columns.encode(bound, store);
  std::vector<double> values;
  std::vector<std::string> texts(frame.width);
  for (std::size_t r = 0; r < rows.size(); ++r) {
    for (std::size_t c = 0; c < frame.width && frame.texts != nullptr; ++c) {
      const char* text = frame.texts[r * frame.width + c];
      texts[c] = text != nullptr && team_.encoder.columns.all()[c].holds_text() ? text : "";
    }
    const double weight = weights.empty() ? 1 : weights[r] * weight_scale;
    if (weight == 0) continue;
    team_.encoder.columns.copy_to_keep(frame.values + r * frame.width, values);
    recent_.add(values, texts, find_class(team_.classes, data.classes[data.labels[rows[r]]]),
                weight);
  }
  rows_ = training_rows_ = recent_.rows().size();
}

bool Renewal::record_answer(Slot& slot, bool is_wrong) {
  const std::optional<RenewRule>& rule = slot.entry->renew;
  if (!rule) return false;
  const std::size_t kept = std::max(rule->window, rule->replaces_worst ? rule->every : 0);
  if (slot.recent_errors.size() >= 2 * kept) slot.recent_errors.erase(0, kept);
  slot.recent_errors.push_back(is_wrong ? 1 : 0);
  ++slot.answers;
  slot.errors += is_wrong ? 1 : 0;
  return slot.detector && slot.detector->add(is_wrong ? 1 : 0);
}

void Renewal::learn(const Pending& row, std::int32_t label, double weight, moot_time time,
                    bool was_wrong) {
  if (slots_.empty()) return;
  const RecentRows::Row& kept = recent_.add(row.values, row.texts, label, weight);
  ++rows_;
  std::vector<Order> orders;
  for (Slot& slot : slots_) {
    // A late label may be about the answer of the member before.
    const bool is_own = time.step > slot.born_step;
    if (!is_own && window_ != nullptr && Order{&slot, Cause::turn}.starts_afresh())
      window_->forget_newest(slot.member, team_.learners()[slot.learner]->members());
    if (is_own && record_answer(slot, row.votes[slot.member] != label)) {
      ++slot.drifts;
      slot.first_row = rows_ - std::min<std::uint64_t>(rows_, rows_since_change(slot));
      orders.push_back({&slot, Cause::drift});
    } else if (rows_ == slot.refit_row) {
      orders.push_back({&slot, Cause::more_rows});
    }
  }
  order_turns(was_wrong, orders);
  if (adapts_) order_for_new_inputs(new_inputs_.add(kept), orders);
  if (!orders.empty()) refit(orders, time.now);
}

void Renewal::order_for_new_inputs(NewInputs::News news, std::vector<Order>& orders) {
  if (news == NewInputs::News::none) return;
  for (Slot& slot : slots_) {
    const TeamEntry& entry = *slot.entry;
    if (team_.learners()[slot.learner]->absence() != Absence::none) continue;
    const bool keeps_up = (entry.renew && entry.renew->every > 0) ||
                          team_.learners()[slot.learner]->plan().has_online_label_transform();
    if (entry.adapts && (news == NewInputs::News::much || !keeps_up) &&
        std::ranges::count(orders, &slot, &Order::slot) == 0)
      orders.push_back({&slot, Cause::new_inputs});
  }
  new_inputs_.refitted_on(recent_, default_window);
}

void Renewal::order_turns(bool was_wrong, std::vector<Order>& orders) {
  for (auto first = slots_.begin(), end = first; first != slots_.end(); first = end) {
    const TeamEntry* entry = first->entry;
    end = std::find_if(first, slots_.end(), [&](const Slot& slot) { return slot.entry != entry; });
    const std::optional<RenewRule>& rule = entry->renew;
    if (!rule || rule->every == 0 || (rows_ - training_rows_) % rule->every != 0 ||
        (rule->if_wrong && !was_wrong))
      continue;
    const auto rank = [&](const Slot& slot) {
      return std::pair(rule->replaces_worst ? -recent_error_of(slot, rule->every) : 0,
                       slot.born_row);
    };
    Slot* chosen = &*std::ranges::min_element(first, end, {}, rank);
    if (std::ranges::count(orders, chosen, &Order::slot) == 0)
      orders.push_back({chosen, Cause::turn});
  }
}

Renewal::Successor Renewal::refit_one(const Order& order) const {
  const Slot& slot = *order.slot;
  const TeamEntry& entry = *slot.entry;
  Dataset latest = recent_.dataset(
      std::min<std::uint64_t>(window_of(entry), rows_ - slot.first_row), entry.adapts);
  // The rarer class of these rows may be another.
  if (!team_.spec().monotone.empty()) latest.positive = team_.classes[team_.encoder.monotone_class];
  const FitSettings settings{Random(team_.seed, Draw::refit, slot.member, slot.refits).next(),
                             team_.classes, FitSettings::Classes::complete};
  TeamData data(team_.spec(), WeightedRows::of(latest, {}), settings);
  const std::vector<LearnerPlan> plans = Planner(data, settings.seed).plan(entry);
  const auto own =
      std::ranges::find(plans, slot.member, [](const LearnerPlan& plan) { return plan[0].member; });
  if (own == plans.end())
    fail("{}: the model's members do not fit its description", team_.spec().source);
  FittedLearner fitted = fit_learner(*own, {data.main_set(), first_rows(latest.rows())});
  const std::size_t shared_rows = window_ != nullptr && order.starts_afresh()
                                      ? std::min(window_->stream_rows(), latest.rows())
                                      : 0;
  Validation answers = answers_out_of_fold(*own, data.main_set(), shared_rows);
  fitted.learner =
      Refitted::make(team_.context(), std::move(data.encoder), std::move(fitted.learner));
  if (!fitted.learner) fail<Failure>("a refitted member has lost its columns");
  return {std::move(fitted), std::move(answers)};
}

/// No member is replaced until all have been fitted, so that a failure leaves the team whole.
void Renewal::refit(std::span<const Order> orders, std::uint64_t step) {
  std::vector<Successor> successors(orders.size());
  std::vector<FitBatch> batches(orders.size());
  for (std::size_t i = 0; i < orders.size(); ++i)
    batches[i].fits.emplace_back([&, i] { successors[i] = refit_one(orders[i]); });
  {
    const CallScope quiet = without_warnings();
    run_fits(batches);
  }
  for (std::size_t i = 0; i < orders.size(); ++i) {
    const Slot& slot = *orders[i].slot;
    auto& [fitted, answers] = successors[i];
    const std::size_t members = fitted.members.size();
    for (std::size_t m = 0; m < members; ++m)
      team_.member_weights.at(slot.member + m) = fitted.members[m].weight;
    team_.replace_learner(slot.learner, std::move(fitted.learner));
    start_record(orders[i], step);
    if (!orders[i].starts_afresh()) continue;
    for (std::size_t m = 0; m < members; ++m) combiner_.reset_member(slot.member + m);
    if (window_ != nullptr) window_->replace_members(slot.member, members, answers);
  }
}

void Renewal::start_record(const Order& order, std::uint64_t step) {
  Slot& slot = *order.slot;
  const Learner& learner = *team_.learners()[slot.learner];
  ++slot.refits;
  slot.cause = order.cause;
  // Soon after a drift, or after going live, there are few rows to fit on. A member that cannot
  // learn from the next ones is refitted each time that they have doubled.
  const bool is_young = slot.first_row > 0 || team_.spec().fitted_members > 0;
  const std::uint64_t had = rows_ - slot.first_row;
  const std::uint64_t wanted = std::min<std::uint64_t>(2 * had, window_of(*slot.entry));
  slot.refit_row = is_young && wanted > had && !learner.learns() ? slot.first_row + wanted : 0;
  if (!order.makes_new_member()) return;

  slot.born_step = step;
  slot.born_row = rows_;
  slot.answers = slot.errors = 0;
  slot.recent_errors.clear();
  make_detector(slot);
}

void Renewal::state(Archive& archive) {
  archive(rows_, training_rows_, recent_, new_inputs_);
  archive.require(recent_.rows().size() <= rows_);
  for (Slot& slot : slots_) {
    archive(slot.refits, slot.cause, slot.born_step, slot.born_row, slot.answers, slot.errors,
            slot.recent_errors, slot.first_row, slot.refit_row);
    archive.require(slot.cause <= Cause::new_inputs && slot.first_row <= rows_);
    if (slot.detector) archive(*slot.detector, slot.drifts);
  }
}

}  // namespace moot
