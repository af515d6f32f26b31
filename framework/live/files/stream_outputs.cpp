#include "live/files/stream_outputs.hpp"

#include <filesystem>

#include "core/base/fail.hpp"
#include "live/stream/stream_state.hpp"
#include "moot/host/service.hpp"

namespace moot {

StreamOutputs::StreamOutputs(StartedStreams& started, Feed& feed, bool is_same_input)
    : started_(started),
      options_(started.options),
      place_(started.progress.place),
      feed_(feed),
      journal_(started.checkpoint.journal()),
      is_same_input_(is_same_input) {
  const Stream& stream = started.streams[0];
  if (const std::string& path = options_.output; !path.empty()) {
    const OutputStart start = start_of(path);
    StreamPredictions& table = predictions_.emplace(options_, *started.reader, *stream.model(),
                                                    stream.state().running->id_column(), start);
    begin(of_predictions_, path, table.output().file(), start, table.output().header());
  }
  if (const std::string& path = options_.weights; !path.empty()) {
    const OutputStart start = start_of(path);
    const std::string& header = weights_.emplace(path, *stream.model(), start).header();
    begin(of_weights_, path, weights_file_.emplace(path, OutputFile::Mode::live, start.kept), start,
          header);
  }
  if (const std::string& path = options_.events; !path.empty()) {
    const OutputStart start = start_of(path);
    begin(of_events_, path, events_file_.emplace(path, OutputFile::Mode::live, start.kept), start,
          "");
  }
  if (started.checkpoint.existed()) keep_debts();
}

const OutputProgress* StreamOutputs::known(const std::string& path) const {
  const auto found =
      std::ranges::find(place_.outputs, started_.checkpoint.name_of(path), &OutputProgress::path);
  return found != place_.outputs.end() ? &*found : nullptr;
}

OutputStart StreamOutputs::start_of(const std::string& path) const {
  using enum EarlierRun;
  if (started_.checkpoint.is_resumed())
    return start_of_output(path, known(path), is_same_input_ ? resumed_with_same_input : resumed);
  const bool had_run = options_.resume || started_.checkpoint.existed() || known(path) != nullptr;
  return start_of_output(path, known(path), had_run ? displaced : none);
}

void StreamOutputs::begin(Output& output, const std::string& path, OutputFile& file,
                          const OutputStart& start, const std::string& header) {
  output = {&file, {.path = started_.checkpoint.name_of(path), .header = header}};
  file.append(start.first_bytes.empty() ? header : start.owed);
  outputs_.push_back(&output);
}

void StreamOutputs::keep_debts() {
  for (const OutputProgress& earlier : place_.outputs) {
    const auto is_open = [&](const Output* output) {
      return output->progress.path == earlier.path;
    };
    const std::string path = (started_.checkpoint.folder() / earlier.path).lexically_normal();
    std::error_code failure;
    const std::uint64_t size = std::filesystem::file_size(path, failure);
    if (failure || size >= earlier.length + earlier.unwritten.size() || earlier.unwritten.empty() ||
        std::ranges::any_of(outputs_, is_open))
      continue;
    debts_.push_back(earlier);
    warn(fmt::format("{}: lacks its last rows, which a run that is given it again will write",
                     path));
  }
}

void StreamOutputs::start() {
  end_line();
  if (started_.checkpoint.is_resumed() && place_.unsaved_lines < options_.checkpoint_every) {
    save();
    write_files();
  } else {
    save_as_due();
  }
  show_new_classes();
}

/// The journal has the label of the new class before the file has its column.
void StreamOutputs::show_new_classes() {
  if (!predictions_ || !predictions_->has_new_class()) return;
  flush();
  predictions_->add_columns();
  of_predictions_.file = &predictions_->output().file();
  of_predictions_.progress.header = predictions_->output().header();
  save();
}

void StreamOutputs::explain(const Rows& row) {
  if (predictions_) predictions_->explain(row);
}

void StreamOutputs::write_prediction(std::span<const double> probabilities) {
  if (weights_) weights_->add_row(of_weights_.line);
  if (predictions_) predictions_->add_row(probabilities, of_predictions_.line);
}

bool StreamOutputs::end_line() {
  feed_.end_line();
  is_flushed_ = false;
  of_events_.line.swap(feed_.watch().lines);
  const bool has_event = !of_events_.line.empty();
  for (Output* output : outputs_) {
    output->file->append(output->line);
    output->line.clear();
  }
  return has_event;
}

void StreamOutputs::line_done(bool counts) {
  // Each flush of a journal waits for the disk, so those are made fewer.
  const std::size_t batch_bytes = journal_ != nullptr ? 1 << 20 : 1 << 16;
  const bool has_event = end_line();
  if (counts && ++place_.unsaved_lines >= options_.checkpoint_every) finish();
  show_new_classes();
  std::size_t bytes = feed_.unrecorded_bytes();
  for (const Output* output : outputs_) bytes += output->file->unwritten().size();
  if (has_event || bytes >= batch_bytes) flush();
}

void StreamOutputs::note_outputs() {
  place_.outputs = debts_;
  for (Output* output : outputs_) {
    OutputProgress& progress = place_.outputs.emplace_back(output->progress);
    progress.length = output->file->written();
    progress.unwritten = output->file->unwritten();
  }
}

void StreamOutputs::record() {
  note_outputs();
  journal_->add(feed_.record(), [] { return true; });
  feed_.forget_recorded();
}

/// They reach the disk before the journal says that they have.
void StreamOutputs::write_files() {
  for (Output* output : outputs_) {
    if (output->file->unwritten().empty()) continue;
    output->file->flush();
    if (journal_ != nullptr) output->file->sync();
  }
}

void StreamOutputs::flush_without_saving() {
  // After a failure to write, it is not tried again.
  if (std::exchange(is_flushed_, true)) return;
  if (journal_ == nullptr) return write_files();
  const bool has_bytes = std::ranges::any_of(
      outputs_, [](const Output* output) { return !output->file->unwritten().empty(); });
  record();
  journal_->sync();
  write_files();
  if (has_bytes) record();
}

/// If the journal is full, a checkpoint may yet find room, and empties it. If an output fails, the
/// checkpoint keeps what that is owed.
void StreamOutputs::flush() {
  try {
    flush_without_saving();
  } catch (const Unavailable&) {
    save();
    return write_files();
  } catch (const Error&) {
    if (journal_ != nullptr) save_state();
    throw;
  }
  if (journal_ != nullptr && journal_->is_long()) save();
}

void StreamOutputs::idle() {
  constexpr double longest_unsaved_seconds = 60;
  flush();
  if (place_.unsaved_lines > 0 && since_saved_.seconds() > longest_unsaved_seconds) save_as_due();
}

void StreamOutputs::finish() {
  flush();
  if (place_.unsaved_lines > 0) return save_as_due();
  if (journal_ != nullptr && journal_->has_changes()) save();
}

void StreamOutputs::save_as_due() {
  place_.unsaved_lines = 0;
  since_saved_ = {};
  if (events_file_ && !options_.checkpoint.empty()) {
    feed_.watch().checkpoint_saved();
    events_file_->append(std::exchange(feed_.watch().lines, {}));
  }
  save();
  write_files();
}

void StreamOutputs::save() {
  note_outputs();
  save_state();
}

void StreamOutputs::save_state() {
  if (options_.checkpoint.empty()) return;
  feed_.annotate_model();
  started_.checkpoint.save(started_.streams[0]);
  feed_.forget_recorded();
}

}  // namespace moot
