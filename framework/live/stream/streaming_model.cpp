#include "live/stream/streaming_model.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "live/stream/saved_bytes.hpp"

namespace moot {
namespace {

/// The layout of StreamNotes::labels.
struct AwaitedLabels {
  struct Entry {
    Ticket ticket = 0;
    /// A held label; or an id, and the no-change guess.
    std::string text;
    std::string no_change;
    void state(Archive& archive) { archive(ticket, text, no_change); }
  };
  std::uint64_t delay = 0;
  std::string id_column;
  std::string latest;
  std::vector<Entry> held;
  std::vector<Entry> waiting;
  std::vector<Ticket> weighted;
  std::vector<double> row_weights;
  std::string weight_column;
  ClassWeights class_weights;
  std::vector<Ticket> with_strays;
  std::vector<StrayCells> strays;
  std::vector<std::string> stray_keys;
  std::vector<std::uint64_t> stray_counts;

  void state(Archive& archive) {
    archive(delay, id_column, latest, held, waiting);
    // Format 1 ends here.
    if (!archive.loading() || archive.rest().count > 0)
      archive(weighted, row_weights, weight_column, class_weights);
    // Format 2 ends here.
    if (!archive.loading() || archive.rest().count > 0)
      archive(with_strays, strays, stray_keys, stray_counts);
    archive.require(weighted.size() == row_weights.size() && with_strays.size() == strays.size() &&
                    stray_keys.size() == stray_counts.size());
  }
};

constexpr auto ticket_of_held = &std::pair<Ticket, std::string>::first;

}  // namespace

StreamingModel::StreamingModel(Model model, const StreamOptions& options)
    : model_(std::move(model)), score_(model_.drifts()) {
  go_live(model_);
  for (const std::string& label : options.classes) model_.add_class(label);
  if (options.max_pending) model_.set_ticket_limit(*options.max_pending);
  if (!notes_of(model_).labels.empty()) restore();
  delay_ = options.delay.value_or(delay_);
  // A label that is held back must still find its ticket.
  if (tickets_of(model_).limit() <= delay_) model_.set_ticket_limit(delay_ + 1);
}

bool StreamingModel::add_late_column(const std::string& name) {
  return moot::add_late_column(model_, name);
}

void StreamingModel::check_label(std::string_view label) const {
  if (!label.empty() && model_.find_class(label) < 0) require_room_for_class(model_, label);
}

Observation StreamingModel::observe(const Rows& row) {
  if (newest_ != 0) {
    file_newest();
    teach_what_is_due();
  }
  const Observation observed = model_.observe(row, &unseen_);
  newest_ = observed.ticket;
  return observed;
}

bool StreamingModel::awaits_label(Ticket ticket) const {
  return !model_.issued(ticket).empty() &&
         !std::ranges::binary_search(held_, ticket, {}, ticket_of_held);
}

bool StreamingModel::learn(Ticket ticket, std::string_view label) {
  if (!awaits_label(ticket)) return false;
  check_label(label);
  if (ticket != newest_) file_newest();
  const ScoredAnswer scored = judge(ticket, label);
  stop_waiting(ticket);
  held_.emplace(std::ranges::upper_bound(held_, ticket, {}, ticket_of_held), ticket, label);
  teach_what_is_due();
  score_.add(scored, model_);
  return true;
}

void StreamingModel::weigh(Ticket ticket, double row_weight) {
  if (awaits_label(ticket)) row_weights_[ticket] = row_weight;
}

double StreamingModel::weight_of(Ticket ticket) const {
  const auto own = row_weights_.find(ticket);
  return own != row_weights_.end() ? own->second : 1;
}

void StreamingModel::await(Ticket ticket, std::string_view id) {
  if (!awaits_label(ticket)) return;
  file_newest();
  std::string no_change = waiting_.contains(ticket) ? waiting_.at(ticket).no_change : "";
  stop_waiting(ticket);
  wait_for(ticket, {std::string(id), std::move(no_change)});
  teach_what_is_due();
}

bool StreamingModel::deliver(std::string_view id, std::string_view label) {
  const auto found = ticket_of_id_.find(id);
  if (found == ticket_of_id_.end() || !awaits_label(found->second)) return false;
  const Ticket ticket = found->second;
  file_newest();
  const ScoredAnswer scored = judge(ticket, label);
  teach(ticket, label);
  stop_waiting(ticket);
  score_.add(scored, model_);
  return true;
}

void StreamingModel::discard(Ticket ticket) {
  if (!awaits_label(ticket)) return;
  if (ticket != newest_) file_newest();
  stop_waiting(ticket);
  row_weights_.erase(ticket);
  model_.discard(ticket);
  teach_what_is_due();
}

void StreamingModel::learn_unscored(const Rows& row, std::string_view label, double row_weight) {
  check_label(label);
  file_newest();
  const Ticket ticket = model_.observe(row).ticket;
  if (row_weight != 1) row_weights_[ticket] = row_weight;
  teach(ticket, label);
}

ScoredAnswer StreamingModel::judge(Ticket ticket, std::string_view label) {
  std::string_view no_change = latest_;
  if (ticket != newest_) {
    const auto waiting = waiting_.find(ticket);
    no_change = waiting != waiting_.end() ? waiting->second.no_change : std::string_view();
  }
  const Pending& pending = *tickets_of(model_).find(ticket);
  judged_ = pending.probabilities;
  judged_votes_ = pending.votes;
  const Team& team = team_of(model_);
  // A new class is about to become the last one.
  const std::size_t k = std::min<std::size_t>(model_.find_class(label), team.named_classes());
  const std::optional<std::size_t> answer = model_.decision().decide(judged_);
  return {{judged_, k, answer, model_.decision().cost(k, answer), weight_of(ticket)},
          no_change.empty()
              ? std::nullopt
              : std::optional(no_change == (k < team.named_classes() ? team.classes[k] : label)),
          judged_votes_};
}

void StreamingModel::keep_strays(Ticket ticket, StrayCells cells) {
  if (!cells.empty() && renewal_of(model_) != nullptr && renewal_of(model_)->takes_columns())
    strays_[ticket] = std::move(cells);
}

void StreamingModel::adopt_strays(Ticket ticket) {
  constexpr std::uint64_t telling_rows = 20;
  auto row = strays_.extract(ticket);
  if (row.empty()) return;
  if (stray_counts_.size() > limits::late_columns) stray_counts_.clear();
  const std::vector<Schema::Input>& inputs = model_.schema().inputs;
  for (auto& [key, text] : row.mapped()) {
    const std::size_t input = std::ranges::find(inputs, key, &Schema::Input::name) - inputs.begin();
    if (input == inputs.size()) {
      if (++stray_counts_[key] < telling_rows || !add_late_column(key)) continue;
      stray_counts_.erase(key);
      warn(fmt::format("the key {} is new, and becomes an input", shown(key)));
    }
    set_late_cell(model_, ticket, input, std::move(text));
  }
}

void StreamingModel::teach(Ticket ticket, std::string_view label) {
  if (!strays_.empty()) adopt_strays(ticket);
  const std::size_t known = team_of(model_).named_classes();
  if (model_.learn_weighted(ticket, label, weight_of(ticket) * class_weights_.of(label)))
    latest_ = model_.classes()[model_.find_class(label)];
  if (!row_weights_.empty()) row_weights_.erase(ticket);
  if (team_of(model_).named_classes() > known)
    warn(fmt::format("the label '{}' is new, and becomes a class", label));
}

void StreamingModel::teach_what_is_due() {
  while (!held_.empty() && model_.steps() - held_.front().first >= delay_) {
    const auto [ticket, label] = std::move(held_.front());
    held_.pop_front();
    teach(ticket, label);
  }
  while (!waiting_.empty() && model_.issued(waiting_.begin()->first).empty()) {
    stop_waiting(waiting_.begin()->first);
  }
  while (!row_weights_.empty() && model_.issued(row_weights_.begin()->first).empty())
    row_weights_.erase(row_weights_.begin());
  while (!strays_.empty() && model_.issued(strays_.begin()->first).empty())
    strays_.erase(strays_.begin());
}

void StreamingModel::file_newest() {
  if (newest_ != 0) waiting_.emplace(std::exchange(newest_, 0), Waiting{"", latest_});
}

void StreamingModel::wait_for(Ticket ticket, Waiting waiting) {
  // A label can only answer the latest row of its id.
  if (const auto earlier = ticket_of_id_.find(waiting.id); earlier != ticket_of_id_.end()) {
    if (repeated_ids_++ == 0) {
      warn(fmt::format(
          "the id {} has come again while its row awaits a label; that earlier row is given up",
          shown(waiting.id)));
    }
    model_.discard(earlier->second);
    strays_.erase(earlier->second);
    stop_waiting(earlier->second);
  }
  if (waiting_.emplace(ticket, waiting).second && !waiting.id.empty())
    ticket_of_id_[waiting.id] = ticket;
}

void StreamingModel::stop_waiting(Ticket ticket) {
  if (ticket == newest_) newest_ = 0;
  if (const auto row = waiting_.extract(ticket)) ticket_of_id_.erase(row.mapped().id);
}

Model& StreamingModel::annotated_model() {
  AwaitedLabels notes{delay_, id_column_, latest_};
  for (const auto& [ticket, label] : held_) notes.held.push_back({ticket, label});
  for (const auto& [ticket, row] : waiting_)
    notes.waiting.push_back({ticket, row.id, row.no_change});
  if (newest_ != 0) notes.waiting.push_back({newest_, "", latest_});
  for (const auto& [ticket, weight] : row_weights_) {
    notes.weighted.push_back(ticket);
    notes.row_weights.push_back(weight);
  }
  notes.weight_column = weight_column_;
  notes.class_weights = class_weights_;
  for (const auto& [ticket, cells] : strays_) {
    notes.with_strays.push_back(ticket);
    notes.strays.push_back(cells);
  }
  for (const auto& [key, count] : stray_counts_) {
    notes.stray_keys.push_back(key);
    notes.stray_counts.push_back(count);
  }
  notes_of(model_).labels = saved_bytes(notes);
  return model_;
}

void StreamingModel::restore() {
  AwaitedLabels notes;
  load_bytes(notes, notes_of(model_).labels, model_.system().source());
  for (std::size_t i = 0; i < notes.strays.size(); ++i)
    strays_[notes.with_strays[i]] = notes.strays[i];
  for (std::size_t i = 0; i < notes.stray_keys.size(); ++i)
    stray_counts_[notes.stray_keys[i]] = notes.stray_counts[i];
  delay_ = notes.delay;
  id_column_ = notes.id_column;
  latest_ = notes.latest;
  weight_column_ = notes.weight_column;
  class_weights_ = notes.class_weights;
  for (std::size_t i = 0; i < notes.weighted.size(); ++i)
    row_weights_[notes.weighted[i]] = notes.row_weights[i];
  for (const auto& entry : notes.held) held_.emplace_back(entry.ticket, entry.text);
  for (const auto& entry : notes.waiting) wait_for(entry.ticket, {entry.text, entry.no_change});
}

}  // namespace moot
