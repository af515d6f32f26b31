#include "live/files/stream_start.hpp"

#include <filesystem>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "data/labels.hpp"
#include "data/text/bad_rows.hpp"
#include "live/files/input_resumption.hpp"
#include "live/stream/stream_state.hpp"
#include "system/model/model_parts.hpp"

namespace moot {

StartedStreams::StartedStreams(const std::vector<std::string>& given, const Registry& registry,
                               const std::string& data_path, const StreamFileOptions& chosen)
    : path(data_path), options(chosen), checkpoint(options, given[0]), read_(options.read) {
  const bool resumes = checkpoint.is_resumed();
  std::vector<std::optional<Stream>> loaded(given.size());
  std::vector<std::string> unfitted;
  std::string saved_id;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (!resumes && !is_model_file(given[i])) {
      unfitted.push_back(given[i]);
      continue;
    }
    const Stream& stream = loaded[i].emplace(
        resumes ? checkpoint.resume(registry) : checkpoint.load(given[i], registry),
        options.stream);
    trained_ = &stream.model()->schema();
    if (given.size() == 1) {
      progress = StreamProgress::from(notes_of(*stream.model()).file_progress,
                                      stream.model()->system().source());
    }
    if (read_.row_weight.empty()) read_.row_weight = stream.state().running->weight_column();
    if (saved_id.empty()) saved_id = stream.state().running->id_column();
  }
  if (unfitted.empty() && !resumes && !(options.settings.empty() && options.sweeps.empty()))
    fail<WrongCall>("{} cannot change a fitted MODEL",
                    option(options.sweeps.empty() ? "set" : "sweep"));
  const NamedSystems named = load_systems(unfitted, registry, options.settings,
                                          resumes ? std::vector<std::string>() : options.sweeps);
  const std::vector<System>& systems = named.systems;
  check_stream_files(options, given.size() - unfitted.size() + systems.size());
  if (!resumes) {
    warm_up_rows =
        options.warmup_share
            ? share_of_rows(*options.warmup_share)
            : warm_up_length(trained_ ? std::span<const System>() : systems, options.stream);
  }
  if (trained_ != nullptr && warm_up_rows > 0)
    fail<WrongCall>("with a MODEL, {} is 0", option("warmup"));

  open(systems, saved_id);
  std::vector<Stream> fitted;
  if (!systems.empty()) {
    read_warm_up(systems);
    fitted = Stream::warmed_up(systems, warm_up, options.stream);
  }
  // With a sweep, the fitted streams follow the loaded ones, since they no longer pair off.
  const bool is_swept = systems.size() != unfitted.size();
  std::size_t next = 0;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (!loaded[i] && is_swept) continue;
    names.push_back(given[i]);
    streams.push_back(std::move(loaded[i] ? *loaded[i] : fitted[next++]));
  }
  for (; next < fitted.size(); ++next) {
    names.push_back(named.names[next]);
    streams.push_back(std::move(fitted[next]));
  }

  if (!read_.class_weight.empty() && !resumes && !class_weights_)
    class_weights_.emplace(read_.class_weight, streams[0].classes(), std::vector<double>(), true);
  for (const Stream& stream : streams) {
    StreamingModel& running = *stream.state().running;
    running.set_weight_column(read_.row_weight);
    running.set_id_column(id_column ? reader->name(*id_column) : "");
    if (class_weights_) running.weigh_classes(*class_weights_);
    reader->select(stream.model()->schema());
    WarmUp& early = stream.state().warm_up;
    for (const auto& [id, row, weight] : waiting_) {
      const std::int64_t ticket = early.issue(row);
      early.await(ticket, id);
      early.weigh(ticket, weight);
    }
  }
  waiting_.clear();
  if (position && !(options.resume && !systems.empty())) resumed = resume_input(*this);
  if (position) progress.place.input.position = position->position();
}

bool StartedStreams::is_regular_file() const {
  std::error_code failure;
  return path != "-" && std::filesystem::is_regular_file(path, failure);
}

std::size_t StartedStreams::share_of_rows(double share) const {
  if (!is_regular_file()) {
    fail<WrongCall>("{}: is no regular file, so its rows cannot be counted; give {} as a count",
                    path, option("warmup"));
  }
  // Whatever is wrong with the file is reported when it is read in earnest.
  const CallScope quiet = without_warnings();
  RowReader counter(path, read_);
  std::uint64_t rows = 0;
  while (next_row(counter, true)) ++rows;
  // Without this allowance for rounding, 10% of 300 would be 29.
  constexpr double rounding = 1e-9;
  return std::max<std::size_t>(1, static_cast<std::size_t>(share * rows + rounding));
}

void StartedStreams::open(std::span<const System> systems, const std::string& saved_id) {
  const std::string& id = options.id.empty() ? saved_id : options.id;
  if (!options.labels.empty()) {
    if (id.empty()) fail<WrongCall>("{} needs {}", option("labels"), option("id"));
    if (options.labels == "-" && path == "-")
      fail<WrongCall>("standard input can bring the rows or {}, not both", option("labels"));
  }
  if (!id.empty()) read_.ignore.push_back(id);
  read_.spellings = std::ranges::any_of(systems, &System::needs_spellings);
  read_.has_separate_labels = !options.labels.empty();
  read_.classes.insert(read_.classes.end(), options.stream.classes.begin(),
                       options.stream.classes.end());
  reading.emplace(reader.emplace(path, read_, trained_, [this] { wait(); }));
  if (!id.empty()) id_column = reader->find(id);
  if (!options.checkpoint.empty()) position.emplace(*reader);
  if (position && warm_up_rows > 0) position->look_at_first_row();
  if (options.resume && !systems.empty()) {
    log_.emplace(options.checkpoint, checkpoint.holds_rows(), *reading, id_column.has_value(),
                 is_regular_file());
    progress = StreamProgress::from(log_->progress(), options.checkpoint);
    // A shorter warm-up would lose some of the rows that have been kept for it.
    warm_up_rows = std::max(warm_up_rows, log_->rows());
    resumed = resume_input(*this);
    if (resumed.is_same) log_->expect_no_repeats();
  }
  if (!options.labels.empty()) open_labels();
}

RowReader StartedStreams::another_reader() const { return {path, read_, trained_}; }

void StartedStreams::open_labels() {
  labels.emplace(options.labels, reader->name(id_column.value()));
  progress.held.reach = std::max(options.stream.max_pending.value_or(0), limits::open_tickets);
  const LabelPosition& earlier = progress.place.labels;
  if (!options.resume || !labels->go_on_from(earlier, checkpoint.name_of(options.labels))) {
    if (earlier.offset > 0) unfinished_label = {earlier.unfinished_id, earlier.unfinished_label};
    progress.held.start_source();
  }
  progress.place.labels = labels->position();
}

/// Before there is a stream to learn them, every label is held. The log gets the progress so far.
void StartedStreams::hold_labels() {
  while (const auto line = labels && progress.held.has_room() ? labels->next() : std::nullopt) {
    const std::string label = reading->label_in(line->label);
    if (!label.empty()) progress.held.hold(line->id, label);
  }
  if (labels) progress.place.labels = labels->position();
  if (position) progress.place.input.position = position->position();
  if (log_) log_->set_progress(progress.bytes());
}

RowIdentity StartedStreams::identity_of(std::string_view id,
                                        std::span<const NamedCell> cells) const {
  RowIdentity identity(id, position ? position->first_record() : 0);
  for (const NamedCell& cell : cells) identity.add_cell(cell.column, cell.text);
  return identity;
}

void StartedStreams::note_warm_up_row(const std::string& id, std::vector<NamedCell> cells,
                                      double weight, bool waits) {
  if (position) progress.seen.add(identity_of(id, cells), limits::open_tickets);
  if (!waits) return;
  KeptRow& row = waiting_.emplace_back(WaitingRow{id, {}, weight}).row;
  for (NamedCell& cell : cells) {
    if (cell.is_used)
      row.cells.push_back({std::move(cell.column), cell.value, true, std::move(cell.text)});
  }
}

void StartedStreams::wait() {
  if (log_) hold_labels();
  if (log_) log_->save();
  if (log_ && should_finish()) throw WarmUpUnfinished{};
  if (on_wait) on_wait();
  check_interrupt();
}

void StartedStreams::read_warm_up(std::span<const System> systems) {
  const auto adapts = [](const System& system) { return system.spec().adapts(); };
  StreamStart start{.id_column = id_column, .adapts = std::ranges::all_of(systems, adapts)};
  if (labels) start.find_labels = [this](auto ids, auto found) { find_labels(ids, found); };
  start.on_row = std::bind_front(&StartedStreams::note_warm_up_row, this);
  if (log_) {
    start.next_record = [this](Record& record) {
      const bool has_record = log_->next(record);
      position->mark();
      return has_record;
    };
    if (options.on_start) options.on_start();
  }
  try {
    warm_up = reading->take(
        warm_up_rows, [this](const RowError& problem) { on_bad_row(problem); }, start);
  } catch (const WarmUpUnfinished&) {
    hold_labels();
    if (log_) log_->save();
    warn(fmt::format("{}: has stopped within the warm-up of {} rows; {} keeps the {} so far", path,
                     warm_up_rows, options.checkpoint, log_ ? log_->rows() : 0));
    throw;
  }
  // The fit may take a while, and a pipe will not bring these rows again.
  if (log_ && !is_regular_file()) log_->save();
  log_.reset();
  if (warm_up.rows() + warm_up.unlabelled < warm_up_rows) {
    fail("{}: ends after {} rows, within the warm-up of {}; lower {}", warm_up.source,
         warm_up.rows() + warm_up.unlabelled, warm_up_rows, option("warmup"));
  }
  // Balanced weights are those of the warm-up, for the whole stream.
  if (!options.read.class_weight.empty()) {
    apply_class_weights(warm_up, class_weights_.emplace(options.read.class_weight, warm_up.classes,
                                                        class_totals(warm_up), true));
  }
}

/// There is nothing to fit on without labels, so it waits for a pipe to bring half of them.
void StartedStreams::find_labels(std::span<const std::string> ids, std::span<std::string> found) {
  const auto known = [&] {
    std::size_t count = 0;
    for (std::size_t r = 0; r < ids.size(); ++r)
      count += !found[r].empty() || progress.held.has(ids[r]) ? 1 : 0;
    return count;
  };
  for (bool may_come = true; may_come; wait()) {
    hold_labels();
    may_come = 2 * known() < ids.size() && labels && labels->wait();
  }
  for (std::size_t r = 0; r < ids.size(); ++r) found[r] = label_for(ids[r], found[r]);
  if (!ids.empty() && std::ranges::count(found, "") == std::ssize(found)) {
    const std::string other = progress.held.oldest_id();
    fail("{}: has no label for any id of the warm-up, such as {}{}", options.labels, shown(ids[0]),
         other.empty() ? "" : "; its lines must start with the id, and one has " + shown(other));
  }
}

std::string StartedStreams::label_for(std::string_view id, std::string_view own) {
  std::string held = progress.held.take(id);
  if (own.empty()) return held;
  if (!held.empty() && find_class({held}, own) < 0) {
    fail(
        "{}: the row with the id {} has the class {}, but {} says {}; if the rows have no column "
        "of classes, give {} a name that they lack",
        path, shown(id), shown(own), options.labels, shown(held), option("target"));
  }
  return std::string(own);
}

void StartedStreams::on_bad_row(const RowError& problem) {
  pass_over(problem, options.skip_bad_rows);
  ++skipped_rows;
}

}  // namespace moot
