#include "live/journal/feed.hpp"

#include "core/base/fail.hpp"
#include "live/stream/saved_bytes.hpp"
#include "live/stream/stream_state.hpp"

namespace moot {
namespace {

/// The digit is the layout's version.
constexpr std::string_view record_start = "steps 1 ";

/// A record of the journal is one line, so a line end becomes `\n` and a backslash is doubled.
std::string as_one_line(std::string_view bytes) {
  std::string line(record_start);
  line.reserve(bytes.size() + bytes.size() / 32);
  for (const char byte : bytes) {
    if (byte == '\n' || byte == '\\') line += '\\';
    line += byte == '\n' ? 'n' : byte;
  }
  return line;
}

std::string bytes_in(std::string_view line) {
  std::string bytes;
  for (std::size_t i = record_start.size(); i < line.size(); ++i) {
    const bool is_escaped = line[i] == '\\' && i + 1 < line.size();
    i += is_escaped ? 1 : 0;
    bytes += is_escaped && line[i] == 'n' ? '\n' : line[i];
  }
  return bytes;
}

}  // namespace

struct Feed::Step {
  enum class Kind : std::uint8_t { column, row, delivered_label, offered_label, move_on };

  Kind kind = Kind::row;
  /// A new column has its name here.
  std::string id{};
  std::string label{};
  // Only a row has the rest.
  double weight = 1;
  RowIdentity identity{};
  std::vector<double> values{};
  /// The inputs that have a text, and those texts.
  std::vector<std::uint32_t> places{};
  std::vector<std::string> texts{};

  void state(Archive& archive) {
    archive(kind, id, label);
    if (kind == Kind::row) archive(weight, identity, values, places, texts);
    archive.require(kind <= Kind::move_on && places.size() == texts.size() &&
                    (places.empty() || std::ranges::max(places) < values.size()));
  }
};

void feed_row(Stream& stream, const FedRow& row, const OnAnswer& on_answer) {
  const auto [ticket, probabilities] = stream.observe(row.cells);
  if (row.weight != 1) stream.weigh(ticket, row.weight);
  on_answer(probabilities);
  // Even a row that has its label takes the id from an earlier one.
  if (!row.id.empty()) stream.await(ticket, row.id);
  if (!row.label.empty()) stream.learn(ticket, row.label);
  if (row.label.empty() && row.id.empty()) stream.discard(ticket);
}

Feed::Feed(Stream& stream, StreamProgress& progress, std::uint64_t warm_up_rows, bool is_recorded)
    : stream_(stream),
      progress_(progress),
      watch_(*stream.state().running, progress.has_events, warm_up_rows),
      is_recorded_(is_recorded) {
  if (!progress.watch.empty())
    load_bytes(watch_, progress.watch, stream.model()->system().source());
}

void Feed::note(Step step) {
  if (!is_recorded_) return;
  const moot_writer writer = Archive::appender(steps_);
  Archive{&writer}(step);
}

bool Feed::add_column(const std::string& name) {
  if (!stream_.state().running->add_late_column(name)) return false;
  watch_.add_column(name);
  note({Step::Kind::column, name});
  return true;
}

void Feed::take_row(const FedRow& row, const RowIdentity& identity, const OnAnswer& on_answer) {
  const StreamingModel& running = *stream_.state().running;
  const std::size_t unseen = running.unseen();
  feed_row(stream_, row, [&](std::span<const double> probabilities) {
    watch_.add_row(row.cells, running.unseen() > unseen);
    if (on_answer) on_answer(probabilities);
  });
  watch_.line_done();
  if (identity.cells != 0) progress_.seen.add(identity, tickets_of(running.model()).limit());
  if (!is_recorded_) return;
  Step step{Step::Kind::row, std::string(row.id), std::string(row.label), row.weight, identity};
  step.values.assign(row.cells.values, row.cells.values + running.model().schema().inputs.size());
  for (std::uint32_t c = 0; c < step.values.size(); ++c) {
    if (row.cells.texts[c] == nullptr) continue;
    step.places.push_back(c);
    step.texts.emplace_back(row.cells.texts[c]);
  }
  note(std::move(step));
}

bool Feed::deliver(std::string_view id, std::string_view label) {
  if (!stream_.deliver(id, label)) return false;
  watch_.line_done();
  note({Step::Kind::delivered_label, std::string(id), std::string(label)});
  return true;
}

bool Feed::offer(std::string_view id, std::string_view label) {
  const bool was_awaited = stream_.deliver(id, label);
  was_awaited ? progress_.held.count_used() : progress_.held.hold(id, label);
  watch_.line_done();
  note({Step::Kind::offered_label, std::string(id), std::string(label)});
  return was_awaited;
}

void Feed::move_on() {
  progress_.held.move_on();
  note({Step::Kind::move_on});
}

void Feed::end_line() { whole_steps_ = steps_.size(); }

std::string Feed::record() {
  return as_one_line(saved_bytes(progress_.place) + steps_.substr(0, whole_steps_));
}

bool Feed::is_record(std::string_view line) { return line.starts_with(record_start); }

void Feed::take(const Step& step) {
  using enum Step::Kind;
  if (step.kind == column) add_column(step.id);
  if (step.kind == delivered_label) deliver(step.id, step.label);
  if (step.kind == offered_label) offer(step.id, step.label);
  if (step.kind == move_on) this->move_on();
  if (step.kind != row) return;
  if (step.values.size() != stream_.model()->schema().inputs.size())
    fail("its row does not fit the model's inputs");
  std::vector<const char*> texts(step.values.size());
  for (std::size_t i = 0; i < step.places.size(); ++i)
    texts[step.places[i]] = step.texts[i].c_str();
  progress_.held.take(step.id);
  take_row({{1, step.values.data(), texts.data()}, step.id, step.label, step.weight}, step.identity,
           {});
}

void Feed::replay(std::string_view record) {
  const std::string bytes = bytes_in(record);
  Archive archive(moot_bytes{bytes.data(), bytes.size()});
  archive(progress_.place = {});
  while (archive.rest().count > 0) {
    Step step;
    archive(step);
    take(step);
  }
  // The record has these among the bytes of its outputs.
  watch_.lines.clear();
}

void Feed::annotate_model() {
  progress_.watch = saved_bytes(watch_);
  stream_.state().running->notes().file_progress = progress_.bytes();
}

}  // namespace moot
