// Streams side by side over one data file.
#include <filesystem>

#include "base/current_call.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "config/run_record.hpp"
#include "data/input_watch.hpp"
#include "data/text/bad_rows.hpp"
#include "model/common_terms.hpp"
#include "model/model_state.hpp"
#include "stream/checkpoint_file.hpp"
#include "stream/stream_outputs.hpp"
#include "stream/stream_state.hpp"

namespace moot {
namespace {

struct FinishRequested {};

/// One pass over the file, which can be asked to end between two rows.
class FilePass {
 public:
  FilePass(const std::vector<std::string>& names, const Registry& registry, const std::string& path,
           const StreamFileOptions& options)
      : names_(names), path_(path), options_(options), checkpoint_(options, names[0]) {
    const Dataset warm_up = start_streams(registry);
    settle_id_column();
    settle_terms();
    for (const Stream& stream : streams_) reader_->select(stream.model()->schema());
    watch_.emplace(streams_[0].model()->state().team->columns);
    events_.emplace(running(0), !options.events.empty(), warmup_);
    events_->start_from(warm_up);
    take_up_progress();
    checkpoint_.keep_if_displaced();
    outputs_.emplace(options, *reader_, streams_[0], *events_, progress_,
                     position_ ? &*position_ : nullptr);
  }

  void run() {
    if (options_.on_start) options_.on_start();
    try {
      while (!should_finish() && next_row(*reader_, options_.skip_bad_rows, &skipped_)) take_row();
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
      warn(fmt::format("{}: passed over {} rows whose ids came before the restart", path_,
                       replayed_));
    watch_->warn_of_findings(path_);
  }

  [[nodiscard]] Json results() const {
    const LateLabels& first = running(0);
    NamedSystems named{{}, names_};
    for (const Stream& stream : streams_) named.systems.push_back(stream.model()->system());
    Json json = {{"data", path_},
                 {"rows", rows_},
                 {"labelled_rows", first.score().totals().rows},
                 {"warmup", warmup_},
                 {"delay", first.delay()},
                 {"skipped_rows", skipped_},
                 {"unmatched_labels", unmatched_},
                 {"repeated_ids", first.repeated_ids()},
                 {"pending", first.model().open_tickets()},
                 {"expired", first.model().expired_tickets()},
                 {"no_change_accuracy", first.score().totals().no_change_accuracy}};
    json.update(run_record("stream", options_.stream.seed, named));
    if (!options_.metric.empty()) json["metric"] = options_.metric;
    if (const Positive sought = first.score().positive(first.model(), positive_))
      json["positive"] = first.model().classes()[*sought];
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      const StreamScores scores = streams_[s].scores();
      Json result = {{"system", names_[s]},
                     {"accuracy", scores.accuracy},
                     {"log_loss", scores.log_loss},
                     {"kappa_temporal", scores.kappa_temporal},
                     {"unseen_categories", running(s).unseen()}};
      for (const Figure& metric : streams_[s].metrics(positive_))
        result[metric.name] = metric.value;
      result.update(members_record(running(s).model()));
      result["member_accuracy"] = running(s).score().member_accuracies();
      result["drifts"] = running(s).score().drifts();
      result["trace"] = running(s).score().trace(running(s).model());
      json["results"].push_back(std::move(result));
    }
    return json;
  }

 private:
  [[nodiscard]] LateLabels& running(std::size_t stream) const {
    return *streams_[stream].state().running;
  }
  [[nodiscard]] bool should_finish() const {
    return options_.finish != nullptr && *options_.finish;
  }

  /// A row that came before may well come again, so only a file, or rows with ids, can be told for
  /// the input that the checkpoint had.
  void take_up_progress() {
    const std::string& saved = streams_[0].model()->state().file_progress;
    if (!saved.empty() && streams_.size() == 1) {
      load_bytes(progress_, saved, names_[0]);
      load_bytes(*events_, progress_.watch, names_[0]);
      if (!checkpoint_.is_resumed()) progress_ = {};
    }
    if (!position_) return;
    std::error_code failure;
    const bool can_tell =
        id_column_ || (path_ != "-" && std::filesystem::is_regular_file(path_, failure));
    if (!can_tell || !position_->starts_as(progress_.input)) return position_->start_digest();
    if (!position_->skip_to(progress_.input)) {
      fail(
          "{}: starts as the input of {} did, but differs before line {}, where that stopped; to "
          "learn all its rows, give the checkpoint as the MODEL, without {}",
          path_, options_.checkpoint, progress_.input.line, option("resume"));
    }
  }

  /// Loads the models, opens the file, and fits the other systems on its warm-up, which it returns.
  Dataset start_streams(const Registry& registry) {
    std::vector<std::optional<Stream>> loaded(names_.size());
    std::vector<std::string> unfitted;
    const Schema* trained = nullptr;
    const bool resumes = checkpoint_.is_resumed();
    ReadOptions read = options_.read;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (resumes || is_model_file(names_[i])) {
        const Stream& stream = loaded[i].emplace(
            resumes ? checkpoint_.load(registry) : Model::load(names_[i], registry),
            options_.stream);
        trained = &stream.model()->schema();
        if (read.row_weight.empty()) read.row_weight = stream.state().running->weight_column();
      } else {
        unfitted.push_back(names_[i]);
      }
    }
    if (unfitted.empty() && !options_.settings.empty() && !resumes)
      fail<WrongCall>("{} cannot change a fitted MODEL", option("set"));
    const std::vector<System> systems = load_systems(unfitted, registry, options_.settings).systems;
    if (!resumes)
      warmup_ =
          warm_up_length(trained == nullptr ? systems : std::vector<System>(), options_.stream);
    if (trained != nullptr && warmup_ > 0)
      fail<WrongCall>("with a MODEL, {} is 0", option("warmup"));

    if (!options_.id.empty()) read.ignore.push_back(options_.id);
    read.spellings = std::ranges::any_of(systems, &System::needs_spellings);
    read.classes.insert(read.classes.end(), options_.stream.classes.begin(),
                        options_.stream.classes.end());
    reader_.emplace(path_, read, trained, [this] { on_wait(); });
    if (!options_.id.empty()) id_column_ = reader_->find(options_.id);
    if (!options_.checkpoint.empty()) position_.emplace(*reader_);
    if (position_ && warmup_ > 0) position_->look_at_first_row();
    Dataset warm_up = systems.empty() ? Dataset() : read_warm_up();
    std::vector<Stream> fitted;
    if (!systems.empty()) fitted = Stream::warmed_up(systems, warm_up, options_.stream);
    std::size_t next = 0;
    for (std::optional<Stream>& stream : loaded) {
      streams_.push_back(std::move(stream ? *stream : fitted[next++]));
      running(streams_.size() - 1).set_weight_column(read.row_weight);
    }
    if (!read.class_weight.empty() && !resumes) weigh_classes(read.class_weight);
    return warm_up;
  }

  void weigh_classes(const std::vector<std::string>& given) {
    if (!class_weights_)
      class_weights_.emplace(given, streams_[0].classes(), std::vector<double>(), true);
    for (std::size_t s = 0; s < streams_.size(); ++s) running(s).weigh_classes(*class_weights_);
  }

  Dataset read_warm_up() {
    Dataset data = reader_->take(
        warmup_, [this](const RowError& problem) { on_bad_row(problem); }, id_column_);
    if (data.rows() + data.unlabelled < warmup_) {
      fail("{}: ends after {} rows, within the warm-up of {}; lower {}", data.source,
           data.rows() + data.unlabelled, warmup_, option("warmup"));
    }
    // Balanced weights are those of the warm-up, for the whole stream.
    if (!options_.read.class_weight.empty()) {
      apply_class_weights(data, class_weights_.emplace(options_.read.class_weight, data.classes,
                                                       class_totals(data), true));
    }
    return data;
  }

  /// What would be wrong with the scores is better refused now than at the end.
  void settle_terms() {
    std::vector<const Model*> models(streams_.size());
    std::ranges::transform(streams_, models.begin(), &Stream::model);
    positive_ = common_positive(options_.read.positive, models);
    if (options_.metric == "cost") require_common_loss(models);
    for (const Stream& stream : streams_) (void)stream.metrics(positive_);
  }

  /// From the options, or else from a checkpoint.
  void settle_id_column() {
    for (std::size_t s = 0; s < streams_.size() && !id_column_; ++s) {
      if (!running(s).id_column().empty()) id_column_ = reader_->find(running(s).id_column());
    }
    for (std::size_t s = 0; s < streams_.size(); ++s)
      running(s).set_id_column(id_column_ ? reader_->name(*id_column_) : "");
  }

  void on_wait() {
    if (outputs_) outputs_->idle();
    if (outputs_ && should_finish()) throw FinishRequested{};
    check_interrupt();
  }

  void on_bad_row(const RowError& problem) {
    pass_over(problem, options_.skip_bad_rows);
    ++skipped_;
  }

  void take_row() {
    const std::string_view id = id_column_ ? reader_->cell(*id_column_) : "";
    const std::string_view label = reader_->label();
    const bool is_late_label = !id.empty() && !label.empty() && reader_->no_inputs();
    if (!is_late_label && !id.empty() && progress_.ids.came_before_restart(id)) {
      ++replayed_;
      if (!label.empty()) streams_[0].deliver(id, label);
      return end_line();
    }
    // Until a stream has taken the row in, a failure makes it a bad row and nothing worse.
    bool taken = false;
    try {
      for (std::size_t s = 0; s < streams_.size(); ++s) running(s).check_label(label);
      for (std::size_t s = 0; s < streams_.size(); ++s) {
        if (is_late_label) {
          taken = true;
          if (!streams_[s].deliver(id, label) && s == 0) note_unmatched(id);
          continue;
        }
        outputs_->explain(reader_->row(s));
        const std::size_t unseen = running(s).unseen();
        const auto [ticket, probabilities] = streams_[s].observe(reader_->row(s));
        taken = true;
        if (s == 0) note_row(id, running(s).unseen() > unseen);
        if (reader_->row_weight() != 1) streams_[s].weigh(ticket, reader_->row_weight());
        outputs_->write_prediction(probabilities);
        if (!label.empty()) {
          streams_[s].learn(ticket, label);
        } else if (!id.empty()) {
          streams_[s].await(ticket, id);
        } else {
          streams_[s].discard(ticket);
        }
      }
    } catch (const PipeClosed&) {
      throw;
    } catch (const Interrupted&) {
      throw;
    } catch (const Error& problem) {
      const std::string message = fmt::format("{}: {}", reader_->place(), problem.what());
      if (!taken) return on_bad_row(RowError(message));
      outputs_->flush_without_saving();
      rethrow_as(problem, message);
    }
    rows_ += is_late_label ? 0 : 1;
    end_line();
  }

  void note_row(std::string_view id, bool has_unseen) {
    watch_->add(reader_->row(), has_unseen);
    events_->add_row(reader_->row(), has_unseen, *reader_);
    if (options_.resume && !id.empty())
      progress_.ids.add(id, streams_[0].model()->state().tickets.limit());
  }

  void end_line() {
    if (position_) position_->mark();
    events_->line_done();
    outputs_->line_done();
  }

  void note_unmatched(std::string_view id) {
    if (unmatched_++ > 0) return;
    warn(fmt::format("{}: no row with the id '{}' is waiting for a label", reader_->place(),
                     printable(id)));
  }

  const std::vector<std::string>& names_;
  const std::string& path_;
  const StreamFileOptions& options_;
  CheckpointFile checkpoint_;
  std::optional<RowReader> reader_;
  std::optional<PositionKeeper> position_;
  StreamProgress progress_;
  std::optional<std::size_t> id_column_;
  /// Stream s reads the reader's selection s.
  std::vector<Stream> streams_;
  std::optional<StreamWatch> events_;
  std::optional<StreamOutputs> outputs_;
  std::optional<InputWatch> watch_;
  std::optional<ClassWeights> class_weights_;

  std::string positive_;
  std::size_t warmup_ = 0;
  std::uint64_t rows_ = 0;
  std::uint64_t skipped_ = 0;
  std::uint64_t unmatched_ = 0;
  std::uint64_t replayed_ = 0;
};

}  // namespace

std::string stream_file(const std::vector<std::string>& systems, const Registry& registry,
                        const std::string& path, const StreamFileOptions& options) {
  if (systems.empty()) fail<WrongCall>("a stream needs a system or a model");
  check_stream_files(options, systems.size());
  if (!options.metric.empty()) metric_named(options.metric);
  FilePass pass(systems, registry, path, options);
  pass.run();
  return dump_json(pass.results());
}

}  // namespace moot
