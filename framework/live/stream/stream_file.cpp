// Streams side by side over one data file.
#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "core/config/run_record.hpp"
#include "data/input_watch.hpp"
#include "data/text/bad_rows.hpp"
#include "live/stream/stream_outputs.hpp"
#include "live/stream/stream_start.hpp"
#include "live/stream/stream_state.hpp"
#include "system/model/common_terms.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

struct FinishRequested {};

/// One pass over the file, which can be asked to end between two rows.
class FilePass : private StartedStreams {
 public:
  FilePass(const std::vector<std::string>& given, const Registry& registry,
           const std::string& data_path, const StreamFileOptions& chosen)
      : StartedStreams(given, registry, data_path, chosen),
        watch_(streams[0].model()->schema(), team_of(*streams[0].model()).encoder.columns),
        events_(running(0), !options.events.empty(), warm_up_rows) {
    check_scoring_terms();
    warm_up = {};
    resume_progress();
    checkpoint.keep_if_displaced();
    outputs_.emplace(options, *reader, streams[0], events_, progress_,
                     position ? &*position : nullptr);
    on_wait = [this] {
      take_labels();
      idle();
    };
  }

  void run() {
    if (options.on_start) options.on_start();
    try {
      while (!should_finish() && next_row(*reader, options.skip_bad_rows, &skipped_rows))
        take_row();
      take_last_labels();
    } catch (const FinishRequested&) {  // NOLINT(bugprone-empty-catch): as the end of the input
    } catch (const RowError&) {
      outputs_->finish();
      throw;
    } catch (const Interrupted&) {
      outputs_->flush_without_saving();
      throw;
    }
    outputs_->finish();
    if (replayed_ > 0)
      warn(fmt::format("{}: passed over {} rows whose ids came before the restart", path,
                       replayed_));
    watch_.warn_of_findings(path);
  }

  [[nodiscard]] Json results() const {
    const StreamingModel& first = running(0);
    NamedSystems named{{}, names};
    for (const Stream& stream : streams) named.systems.push_back(stream.model()->system());
    Json json = {{"data", path},
                 {"rows", rows_},
                 {"labelled_rows", first.score().totals().rows},
                 {"warmup", warm_up_rows},
                 {"delay", first.delay()},
                 {"skipped_rows", skipped_rows},
                 {"unmatched_labels", unmatched_},
                 {"repeated_ids", first.repeated_ids()},
                 {"pending", first.model().open_tickets()},
                 {"expired", first.model().expired_tickets()},
                 {"no_change_accuracy", first.score().totals().no_change_accuracy}};
    json.update(run_record("stream", options.stream.seed, named));
    if (!options.metric.empty()) json["metric"] = options.metric;
    if (const Positive positive_class = first.score().positive(first.model(), positive_))
      json["positive"] = first.model().classes()[*positive_class];
    for (std::size_t s = 0; s < streams.size(); ++s) {
      const StreamScores scores = streams[s].scores();
      Json result = {{"system", names[s]},
                     {"accuracy", scores.accuracy},
                     {"log_loss", scores.log_loss},
                     {"kappa_temporal", scores.kappa_temporal},
                     {"unseen_categories", running(s).unseen()}};
      for (const Figure& metric : streams[s].metrics(positive_)) result[metric.name] = metric.value;
      result.update(members_record(running(s).model()));
      result["member_accuracy"] = running(s).score().member_accuracies();
      result["drifts"] = running(s).score().drifts();
      result["trace"] = running(s).score().trace(running(s).model());
      json["results"].push_back(std::move(result));
    }
    return json;
  }

 private:
  [[nodiscard]] StreamingModel& running(std::size_t stream) const {
    return *streams[stream].state().running;
  }

  /// A row that came before may well come again, so only a file, or rows with ids, can be told for
  /// the input that the checkpoint had.
  void resume_progress() {
    const std::string& saved = notes_of(*streams[0].model()).file_progress;
    if (!saved.empty() && streams.size() == 1) {
      load_bytes(progress_, saved, names[0]);
      load_bytes(events_, progress_.watch, names[0]);
      if (!checkpoint.is_resumed()) progress_ = {};
    }
    progress_.follow_move(options);
    if (labels) labels->go_on_from(progress_.labels);
    if (!position) return;
    const bool can_tell = id_column || is_regular_file();
    if (!can_tell || !position->starts_as(progress_.input)) return position->start_digest();
    if (!position->skip_to(progress_.input)) {
      fail(
          "{}: starts as the input of {} did, but differs before line {}, where that stopped; to "
          "learn all its rows, give the checkpoint as the MODEL, without {}",
          path, options.checkpoint, progress_.input.line, option("resume"));
    }
  }

  /// What would be wrong with the scores is better refused now than at the end.
  void check_scoring_terms() {
    std::vector<const Model*> models(streams.size());
    std::ranges::transform(streams, models.begin(), &Stream::model);
    positive_ = common_positive(options.read.positive, models);
    if (options.metric == "cost") require_common_loss(models);
    for (const Stream& stream : streams) (void)stream.metrics(positive_);
  }

  void idle() {
    outputs_->idle();
    if (should_finish()) throw FinishRequested{};
    check_interrupt();
  }

  /// A label of the label source. False if no row waits for it.
  bool deliver(std::string_view id, std::string_view label) {
    for (std::size_t s = 0; s < streams.size(); ++s) running(s).check_label(label);
    bool was_awaited = false;
    for (Stream& stream : streams) was_awaited = stream.deliver(id, label);
    if (was_awaited) end_line();
    return was_awaited;
  }

  void take_labels() {
    if (labels) labels->read([this](auto id, auto label) { return deliver(id, label); });
  }

  void take_last_labels() {
    if (!labels || should_finish()) return;
    labels->drain([this](auto id, auto label) { return deliver(id, label); }, [this] { idle(); },
                  options.resume);
    if (labels->unmatched() == 0) return;
    unmatched_ += labels->unmatched();
    warn(fmt::format("{}: no row was waiting for {} of its labels, such as that of the id {}",
                     options.labels, labels->unmatched(), shown(labels->first_unmatched())));
  }

  void take_new_columns() {
    for (std::size_t s = 0; s < streams.size(); ++s) {
      const Model& model = *streams[s].model();
      if (!renewal_of(model) || !renewal_of(model)->takes_columns()) continue;
      for (const std::string& name : reading->new_columns(s, model.schema())) {
        if (!running(s).add_late_column(name)) break;
        reading->select_new(s, model.schema().inputs.back());
        if (s == 0) new_columns_.push_back(name);
      }
    }
  }

  void take_row() {
    take_new_columns();
    const std::string_view id = id_column ? reader->cell(*id_column) : "";
    std::string_view label = reader->label();
    const bool is_late_label = !id.empty() && !label.empty() && reader->no_inputs();
    take_labels();
    const std::string found = labels ? label_for(id, label) : "";
    if (labels) label = found;
    if (!is_late_label && !id.empty() && progress_.ids.came_before_restart(id)) {
      ++replayed_;
      if (!label.empty()) streams[0].deliver(id, label);
      return end_row();
    }
    // Until a stream has taken the row in, a failure makes it a bad row and nothing worse.
    bool taken = false;
    try {
      for (std::size_t s = 0; s < streams.size(); ++s) running(s).check_label(label);
      for (std::size_t s = 0; s < streams.size(); ++s) {
        if (is_late_label) {
          taken = true;
          if (!streams[s].deliver(id, label) && s == 0) note_unmatched(id);
          continue;
        }
        outputs_->explain(reader->row(s));
        const std::size_t unseen = running(s).unseen();
        const auto [ticket, probabilities] = streams[s].observe(reader->row(s));
        taken = true;
        if (s == 0) note_row(id, running(s).unseen() > unseen);
        if (reader->row_weight() != 1) streams[s].weigh(ticket, reader->row_weight());
        outputs_->write_prediction(probabilities);
        if (!label.empty()) {
          streams[s].learn(ticket, label);
        } else if (!id.empty()) {
          streams[s].await(ticket, id);
        } else {
          streams[s].discard(ticket);
        }
      }
    } catch (const PipeClosed&) {
      throw;
    } catch (const Interrupted&) {
      throw;
    } catch (const Error& problem) {
      const std::string message = fmt::format("{}: {}", reader->place(), problem.what());
      if (!taken) return on_bad_row(RowError(message));
      outputs_->flush_without_saving();
      rethrow_as(problem, message);
    }
    rows_ += is_late_label ? 0 : 1;
    end_row();
  }

  void note_row(std::string_view id, bool has_unseen) {
    // A system that adapts goes on to learn the categories that its warm-up lacked.
    watch_.add(reader->row(), has_unseen && !streams[0].model()->system().spec().adapts());
    for (const std::string& name : std::exchange(new_columns_, {}))
      events_.add_column(name, *reader);
    events_.add_row(reader->row(), has_unseen, *reader);
    if (options.resume && !id.empty())
      progress_.ids.add(id, tickets_of(*streams[0].model()).limit());
  }

  void end_row() {
    if (position) position->mark();
    end_line();
  }

  void end_line() {
    if (labels) labels->mark(progress_.labels);
    events_.line_done();
    outputs_->line_done();
  }

  void note_unmatched(std::string_view id) {
    if (unmatched_++ > 0) return;
    warn(fmt::format("{}: no row with the id '{}' is waiting for a label", reader->place(),
                     printable(id)));
  }

  StreamProgress progress_;
  InputWatch watch_;
  StreamWatch events_;
  std::optional<StreamOutputs> outputs_;
  /// The columns that the current row has added.
  std::vector<std::string> new_columns_;

  std::string positive_;
  std::uint64_t rows_ = 0;
  std::uint64_t unmatched_ = 0;
  std::uint64_t replayed_ = 0;
};

}  // namespace

std::string stream_file(const std::vector<std::string>& systems, const Registry& registry,
                        const std::string& path, const StreamFileOptions& options) {
  if (systems.empty()) fail<WrongCall>("a stream needs a system or a model");
  check_stream_files(options, systems.size());
  if (!options.metric.empty()) metric_named(options.metric);
  try {
    FilePass pass(systems, registry, path, options);
    pass.run();
    return dump_json(pass.results());
  } catch (const WarmUpUnfinished&) {
    return {};
  }
}

}  // namespace moot
