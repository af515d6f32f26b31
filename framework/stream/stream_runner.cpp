#include "stream/stream_runner.hpp"

#include "base/fail.hpp"
#include "data/labels.hpp"
#include "model/model_state.hpp"

namespace moot {
namespace {

/// A runner's state, as the model's stream notes hold it.
struct RunnerNotes {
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
  void state(Archive& archive) { archive(delay, id_column, latest, held, waiting); }
};

}  // namespace

StreamRunner::StreamRunner(Model model, std::optional<std::uint64_t> delay)
    : model_(std::move(model)) {
  if (!model_.state().stream_notes.empty()) restore();
  delay_ = delay.value_or(delay_);
  // A label that is held back must still find its ticket.
  if (model_.state().tickets.limit() <= delay_) model_.set_ticket_limit(delay_ + 1);
}

void StreamRunner::check_label(std::string_view label) const {
  if (!label.empty() && find_class(model_.classes(), label) < 0)
    require_room_for_class(model_.state(), label);
}

std::span<const double> StreamRunner::predict(const Rows& row, std::size_t& unseen) {
  return model_.observe(row, &unseen).probabilities;
}

std::optional<Verdict> StreamRunner::settle(std::string_view label, std::string_view id) {
  const Ticket ticket = model_.steps();
  std::optional<Verdict> verdict;
  if (!label.empty()) {
    verdict = judge(ticket, label, latest_);
    held_.emplace_back(ticket, label);
  } else if (!id.empty()) {
    wait_for(ticket, {std::string(id), latest_});
  } else {
    model_.discard(ticket);
  }
  for (; !held_.empty() && ticket - held_.front().first >= delay_; held_.pop_front()) {
    learn(held_.front().first, held_.front().second);
  }
  while (!waiting_.empty() && model_.issued(waiting_.begin()->first).empty()) {
    stop_waiting(waiting_.begin()->first);
  }
  return verdict;
}

std::optional<Verdict> StreamRunner::deliver(std::string_view id, std::string_view label) {
  const auto found = ticket_of_id_.find(id);
  if (found == ticket_of_id_.end() || model_.issued(found->second).empty()) return std::nullopt;
  const Ticket ticket = found->second;
  const Verdict verdict = judge(ticket, label, waiting_.at(ticket).no_change);
  learn(ticket, label);
  stop_waiting(ticket);
  return verdict;
}

Verdict StreamRunner::judge(Ticket ticket, std::string_view label,
                            std::string_view no_change) const {
  const std::span<const double> issued = model_.issued(ticket);
  const auto k = static_cast<std::size_t>(find_class(model_.classes(), label));
  const bool known = k < issued.size();
  return {argmax(issued) == k, no_change == (known ? model_.classes()[k] : label),
          known ? issued[k] : 0};
}

void StreamRunner::learn(Ticket ticket, std::string_view label) {
  const std::size_t known = model_.classes().size();
  if (model_.learn(ticket, label)) latest_ = model_.classes()[model_.add_class(label)];
  if (model_.classes().size() > known)
    warn(fmt::format("the label '{}' is new, and becomes a class", label));
}

void StreamRunner::wait_for(Ticket ticket, Waiting waiting) {
  // A label can only answer the latest row of its id.
  if (const auto earlier = ticket_of_id_.find(waiting.id); earlier != ticket_of_id_.end()) {
    model_.discard(earlier->second);
    stop_waiting(earlier->second);
  }
  if (waiting_.emplace(ticket, waiting).second) ticket_of_id_[waiting.id] = ticket;
}

void StreamRunner::stop_waiting(Ticket ticket) {
  ticket_of_id_.erase(waiting_.at(ticket).id);
  waiting_.erase(ticket);
}

void StreamRunner::save(const std::string& path) {
  RunnerNotes notes{delay_, id_column_, latest_};
  for (const auto& [ticket, label] : held_) notes.held.push_back({ticket, label});
  for (const auto& [ticket, row] : waiting_)
    notes.waiting.push_back({ticket, row.id, row.no_change});
  std::string& bytes = model_.state().stream_notes;
  bytes.clear();
  const moot_writer writer = Archive::appender(bytes);
  Archive{&writer}(notes);
  model_.save(path);
}

void StreamRunner::restore() {
  const std::string& bytes = model_.state().stream_notes;
  RunnerNotes notes;
  Archive{moot_bytes{bytes.data(), bytes.size()}}(notes);
  delay_ = notes.delay;
  id_column_ = notes.id_column;
  latest_ = notes.latest;
  for (const auto& entry : notes.held) held_.emplace_back(entry.ticket, entry.text);
  for (const auto& entry : notes.waiting) wait_for(entry.ticket, {entry.text, entry.no_change});
}

}  // namespace moot
