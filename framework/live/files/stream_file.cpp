// Streams side by side over one data file.
#include <cstring>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/input_watch.hpp"
#include "live/files/input_resumption.hpp"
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
        resumed_(position ? resume_input(*this) : ResumedInput()),
        outputs_(*this, feed_, resumed_.is_same) {
    warm_up = {};
    feed_.watch().place = [this] { return reader->place(); };
    on_wait = [this] {
      take_labels();
      idle();
    };
    checkpoint.keep_if_displaced();
    if (position && !streams[0].model()->learns())
      warn(fmt::format("{}: no part of it learns online, so its labels are only scored", names[0]));
  }

  Json run() {
    // The first checkpoint counts this line as taken, so it must have it.
    if (!resumed_.earlier_line.empty()) take_earlier_line();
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

  /// True if it is a class, and cannot be the start of another.
  [[nodiscard]] bool is_whole_label(std::string_view label) const {
    const std::vector<std::string>& classes = streams[0].classes();
    return streams[0].find_class(label) >= 0 &&
           std::ranges::none_of(classes, [&](const std::string& name) {
             return name.size() > label.size() && name.starts_with(label);
           });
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
    const auto is_whole = [&](std::string_view label) {
      return !options.resume || is_whole_label(label);
    };
    if (const auto line = labels->last(is_whole)) take_label(*line);
    outputs_.line_done(false);
    report_unmatched_labels();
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
        return reader->next() && !(may_be_cut_short() && leaves_line());
      } catch (const RowError& problem) {
        if (may_be_cut_short()) return warn_of_unfinished_line(), false;
        on_bad_row(problem);
      }
    }
  }

  [[nodiscard]] bool may_be_cut_short() const {
    return options.resume && reading->record().is_unended;
  }

  void warn_of_unfinished_line() const {
    warn(fmt::format("{}: has no line end, and is left for the next run", reader->place()));
  }

  /// A last line with no line end is taken if it is evidently whole. If it could be whole, the
  /// checkpoint keeps it, in case no more of the file is ever read. A pipe has no more to bring.
  bool leaves_line() {
    const std::string_view text = trimmed(reading->record().text);
    const std::string_view label = reader->label();
    if (text.ends_with('}') || (reading->ends_with_label() && is_whole_label(label))) return false;
    const bool could_be_whole = label.empty() || streams[0].find_class(label) >= 0;
    if (could_be_whole && !is_regular_file()) return false;
    // One that stops right after a separator would be a row that has lost its last cell.
    if (could_be_whole && std::strchr(",;|\t", reading->record().text.back()) == nullptr) {
      progress.place.input.unfinished = reading->record().text;
      progress.place.input.columns = reading->names();
      outputs_.line_done(false);
    }
    warn_of_unfinished_line();
    return true;
  }

  void take_earlier_line() {
    try {
      if (reading->read_text(resumed_.earlier_line)) feed_current_row();
    } catch (const RowError&) {
      warn(fmt::format("the last input's unfinished line is given up: {}",
                       shown(resumed_.earlier_line)));
    }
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
  ResumedInput resumed_;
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
