// Streams side by side over one data file.
#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/input_watch.hpp"
#include "live/files/last_line.hpp"
#include "live/files/stream_outputs.hpp"
#include "live/files/stream_results.hpp"
#include "live/stream/stream_state.hpp"

namespace moot {
namespace {

struct FinishRequested {};

/// One pass over the file, which can be asked to end between two rows.
class FilePass : private StartedStreams {
 public:
  FilePass(const std::vector<std::string>& given, const Registry& registry,
           const std::string& data_path, const StreamFileOptions& chosen)
      : StartedStreams(given, registry, data_path, chosen),
        results_(*this),
        watch_(streams[0].model()->schema(), team_of(*streams[0].model()).encoder.columns),
        feed_(streams[0], with_events(), warm_up_rows, checkpoint.journal() != nullptr),
        outputs_(*this, feed_, resumed.is_same) {
    warm_up = {};
    feed_.watch().place = [this] { return reader->place(); };
    on_wait = [this] {
      take_labels();
      idle();
    };
    checkpoint.keep_if_displaced(checkpoint.holds_rows() && warm_up_rows > 0);
    if (position && !streams[0].model()->learns())
      warn(fmt::format("{}: no part of it learns online, so its labels are only scored", names[0]));
  }

  Json run() {
    // The first checkpoint counts this line as taken, so it must have it.
    if (!resumed.earlier_line.empty()) take_earlier_line();
    take_earlier_label();
    outputs_.start();
    if (options.on_start) options.on_start();
    try {
      while (!should_finish() && next_row()) take_row();
      take_last_labels();
    } catch (const FinishRequested&) {  // NOLINT(bugprone-empty-catch): as the end of the input
    } catch (const RowError&) {
      outputs_.finish();
      throw;
    } catch (const PipeClosed&) {
      throw;
    } catch (const Error&) {
      outputs_.flush_without_saving();
      throw;
    }
    outputs_.finish();
    if (passed_over_ > 0)
      warn(fmt::format(
          "{}: passed over {} rows that came before the restart, with the same ids and cells", path,
          passed_over_));
    watch_.warn_of_findings(path);
    return results_.json();
  }

 private:
  [[nodiscard]] StreamingModel& running(std::size_t stream) const {
    return *streams[stream].state().running;
  }

  StreamProgress& with_events() {
    progress.has_events = !options.events.empty();
    return progress;
  }

  void idle() {
    outputs_.idle();
    if (should_finish()) throw FinishRequested{};
    check_interrupt();
  }

  void check_label(std::string_view label) const {
    for (std::size_t s = 0; s < streams.size(); ++s) running(s).check_label(label);
  }

  void take_label(const LabelSource::Line& line) {
    const std::string label = reading->label_in(line.label);
    check_label(label);
    const bool was_awaited = !label.empty() && feed_.offer(line.id, label);
    for (std::size_t s = 1; was_awaited && s < streams.size(); ++s)
      streams[s].deliver(line.id, label);
    progress.place.labels = labels->position();
    outputs_.line_done(was_awaited);
  }

  void take_labels() {
    while (const auto line = labels && progress.held.has_room() ? labels->next() : std::nullopt)
      take_label(*line);
  }

  void take_last_labels() {
    if (!labels || should_finish()) return;
    for (bool may_come = true; may_come; idle()) {
      if (!progress.held.has_room()) feed_.move_on();
      take_labels();
      may_come = !progress.held.has_room() || labels->wait();
    }
    if (const auto line = labels->unended(!options.resume)) take_unended_label(*line);
    outputs_.line_done(false);
    report_unmatched_labels();
  }

  void take_unended_label(const LabelSource::Line& line) {
    const Wholeness wholeness = wholeness_of_label(line.label, streams[0]);
    if (!options.resume || is_taken_now(wholeness, labels->is_regular())) {
      labels->pass_unended();
      return take_label(line);
    }
    progress.place.labels.unfinished_id = line.id;
    progress.place.labels.unfinished_label = line.label;
    warn(fmt::format("{}: its last line has no line end, and is left for the next run",
                     options.labels));
  }

  void take_earlier_label() {
    const auto& [id, label] = unfinished_label;
    if (id.empty()) return;
    if (wholeness_of_label(label, streams[0]) == Wholeness::cut_short) {
      return warn(fmt::format("the label of the id {} was cut short, and is given up", shown(id)));
    }
    const std::string meant = reading->label_in(label);
    check_label(meant);
    if (!meant.empty()) feed_.offer(id, meant);
  }

  /// A checkpoint keeps the labels that are still held, since their rows may yet come.
  void report_unmatched_labels() {
    HeldLabels& held = progress.held;
    if (!position) held.give_up_all();
    results_.unmatched_labels += held.given_up() + held.size();
    if (held.given_up() > 0) {
      warn(fmt::format("{}: no row was waiting for {} of its labels, such as that of the id {}",
                       options.labels, held.given_up(), shown(held.first_given_up())));
    }
    if (held.size() > 0) {
      warn(
          fmt::format("{}: no row was waiting for {} of its labels, such as that of the id {}; {} "
                      "keeps them for rows to come",
                      options.labels, held.size(), shown(held.oldest_id()), options.checkpoint));
    }
  }

  /// Moves to the next row that is to be taken; false at the end.
  bool next_row() {
    for (;;) {
      check_interrupt();
      try {
        if (!reader->next()) return false;
        if (!may_be_cut_short() ||
            is_taken_now(wholeness_of_row(*this, is_regular_file()), is_regular_file()))
          return true;
      } catch (const RowError& problem) {
        if (!may_be_cut_short()) {
          on_bad_row(problem);
          continue;
        }
      }
      leave_line();
      return false;
    }
  }

  [[nodiscard]] bool may_be_cut_short() const {
    return options.resume && reading->record().is_unended;
  }

  /// The checkpoint keeps the line, in case no more of the file is ever read.
  void leave_line() {
    std::error_code failure;
    InputProgress& input = progress.place.input;
    input.unfinished = reading->record().text;
    input.columns = reading->names();
    input.size = std::filesystem::file_size(path, failure);
    outputs_.line_done(false);
    warn(fmt::format("{}: has no line end, and is left for the next run", reader->place()));
  }

  void take_earlier_line() {
    bool is_taken = false;
    try {
      if (reading->read_text(resumed.earlier_line) &&
          wholeness_of_row(*this, true) != Wholeness::cut_short) {
        results_.rows += feed_current_row() ? 1 : 0;
        is_taken = true;
      }
    } catch (const RowError&) {  // NOLINT(bugprone-empty-catch): the warning tells of it
    }
    if (!is_taken && !progress.earlier_inputs.empty())
      progress.earlier_inputs.back().is_one_ahead = false;
    warn(fmt::format("the unfinished line of the last input is {}: {}",
                     is_taken ? "taken as it is" : "given up", shown(resumed.earlier_line)));
  }

  void take_new_columns() {
    for (std::size_t s = 0; s < streams.size(); ++s) {
      const Model& model = *streams[s].model();
      if (!renewal_of(model) || !renewal_of(model)->takes_columns()) continue;
      for (const std::string& name : reading->new_columns(s, model.schema())) {
        if (!(s == 0 ? feed_.add_column(name) : running(s).add_late_column(name))) break;
        reading->select_new(s, model.schema().inputs.back());
      }
    }
  }

  void take_row() {
    take_labels();
    try {
      results_.rows += feed_current_row() ? 1 : 0;
    } catch (const RowError& problem) {
      return on_bad_row(problem);
    }
    if (position) {
      position->mark();
      progress.place.input.position = position->position();
    }
    outputs_.line_done(true);
  }

  /// False if it only brought a label, or came before. It throws RowError if no stream has changed.
  bool feed_current_row() {
    const std::string_view id = id_column ? reader->cell(*id_column) : "";
    take_new_columns();
    const bool is_late_label = !id.empty() && !reader->label().empty() && reader->no_inputs();
    const RowIdentity identity = position && !id.empty() && !is_late_label
                                     ? identity_of(id, reading->cells())
                                     : RowIdentity();
    if (checkpoint.is_resumed() && !id.empty() && !is_late_label &&
        progress.seen.came_before(identity)) {
      ++passed_over_;
      if (!reader->label().empty()) feed_.deliver(id, reader->label());
      return false;
    }
    const std::string label =
        is_late_label ? std::string(reader->label()) : label_for(id, reader->label());
    bool is_taken = false;
    try {
      check_label(label);
      is_taken = is_late_label;
      is_late_label ? deliver(id, label) : answer(id, label, identity, is_taken);
    } catch (const Interrupted&) {
      throw;
    } catch (const Error& problem) {
      const std::string message = fmt::format("{}: {}", reader->place(), problem.what());
      if (is_taken) rethrow_as(problem, message);
      // The row may be mended and come again.
      if (!label.empty() && reader->label().empty()) progress.held.hold(id, label);
      throw RowError(message);
    }
    return !is_late_label;
  }

  void answer(std::string_view id, std::string_view label, const RowIdentity& identity,
              bool& is_taken) {
    const std::size_t unseen = running(0).unseen();
    outputs_.explain(reader->row());
    feed_.take_row({reader->row(), id, label, reader->row_weight()}, identity,
                   [&](auto probabilities) {
                     is_taken = true;
                     outputs_.write_prediction(probabilities);
                   });
    // A system that adapts goes on to learn the categories that its warm-up lacked.
    watch_.add(reader->row(),
               running(0).unseen() > unseen && !streams[0].model()->system().spec().adapts());
    for (std::size_t s = 1; s < streams.size(); ++s)
      feed_row(streams[s], {reader->row(s), id, label, reader->row_weight()},
               [](auto /*answer*/) {});
  }

  void deliver(std::string_view id, std::string_view label) {
    for (std::size_t s = 1; s < streams.size(); ++s) streams[s].deliver(id, label);
    if (feed_.deliver(id, label) || results_.unmatched_labels++ > 0) return;
    warn(fmt::format("{}: no row with the id '{}' is waiting for a label", reader->place(),
                     printable(id)));
  }

  StreamResults results_;
  InputWatch watch_;
  Feed feed_;
  StreamOutputs outputs_;
  std::uint64_t passed_over_ = 0;
};

}  // namespace

std::string stream_file(const std::vector<std::string>& systems, const Registry& registry,
                        const std::string& path, const StreamFileOptions& options) {
  if (systems.empty()) fail<WrongCall>("a stream needs a system or a model");
  check_stream_files(options, systems.size());
  if (!options.metric.empty()) metric_named(options.metric);
  try {
    return dump_json(FilePass(systems, registry, path, options).run());
  } catch (const WarmUpUnfinished&) {
    return {};
  }
}

}  // namespace moot
