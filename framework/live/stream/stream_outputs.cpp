#include "live/stream/stream_outputs.hpp"

#include <cmath>
#include <filesystem>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "live/stream/stream_state.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

/// Makes `progress` that of the output at `path`, and returns how many of its bytes are to stay.
/// An output that is another, or has been moved away or emptied, starts afresh.
std::uint64_t bytes_to_keep(const std::string& path, OutputProgress& progress) {
  std::error_code failure;
  const bool is_file = !path.empty() && path != "-" && !std::filesystem::is_other(path, failure);
  const std::string absolute =
      is_file ? std::filesystem::absolute(path).lexically_normal().string() : "";
  const bool exists = is_file && std::filesystem::exists(path, failure);
  const std::uint64_t size = exists ? std::filesystem::file_size(path, failure) : 0;
  if (!is_file || absolute != progress.path || (size == 0 && progress.length > 0))
    progress = {absolute};
  if (size < progress.length) {
    fail("{}: has {} bytes, but had {} at the checkpoint; move it away to start it afresh", path,
         size, progress.length);
  }
  return progress.length;
}

bool goes_on(const OutputProgress& progress) {
  return progress.length > 0 || !progress.unwritten.empty();
}

}  // namespace

StreamOutputs::StreamOutputs(const StreamFileOptions& options, const RowReader& reader,
                             Stream& stream, StreamWatch& watch, StreamProgress& progress,
                             const PositionKeeper* input)
    : reader_(reader),
      stream_(stream),
      watch_(watch),
      progress_(progress),
      input_(input),
      checkpoint_(options.checkpoint),
      checkpoint_lines_(options.checkpoint_every) {
  // Whatever can be refused is refused before any output is cut.
  bytes_to_keep(options.output, progress.predictions);
  bytes_to_keep(options.weights, progress.weights);
  bytes_to_keep(options.events, progress.events);
  if (!options.output.empty()) open_predictions(options);
  if (!options.weights.empty()) open_weights(options.weights);
  if (!options.events.empty()) {
    watch.write_to(events_.emplace(options.events, OutputFile::Mode::live, progress.events.length));
    files_.emplace_back(&*events_, &progress.events);
  }
  for (const auto& [file, known] : files_) file->append(known->unwritten);
  // A component that cannot be saved is better found now than after hours.
  finish();
}

void StreamOutputs::open_predictions(const StreamFileOptions& options) {
  const Model& model = *stream_.model();
  std::vector<std::string> kept = options.keep;
  const std::string& id_column = stream_.state().running->id_column();
  if (!id_column.empty() && std::ranges::count(kept, id_column) == 0) {
    kept.insert(kept.begin(), id_column);
  }
  for (std::string& column : kept)
    column = reader_.name(kept_columns_.emplace_back(reader_.find(column)));
  kept_cells_.resize(kept.size());

  const std::string layout = fmt::format("{} {}", options.explain, listed(kept, SIZE_MAX));
  const bool appends = goes_on(progress_.predictions);
  if (appends && layout != progress_.layout) {
    fail<WrongCall>("{}: was begun with other columns; give {} and {} as before, or another file",
                    options.output, option("keep"), option("explain"));
  }
  progress_.layout = layout;
  if (!appends) progress_.shown_classes = team_of(model).named_classes();
  predictions_.emplace(options.output, OutputFile::Mode::live, options.verbatim,
                       progress_.predictions.length);
  if (appends) predictions_->omit_header();
  table_.emplace(model, kept, options.explain, *predictions_, model.decision(), 0,
                 progress_.shown_classes);
  files_.emplace_back(&predictions_->file(), &progress_.predictions);
}

void StreamOutputs::open_weights(const std::string& path) {
  const Model& model = *stream_.model();
  if (!goes_on(progress_.weights)) {
    CsvWriter csv(line_);
    csv.text("step");
    progress_.figure_names.clear();
    for (const Figure& figure : model.figures()) {
      progress_.figure_names.push_back(figure.name);
      csv.text(figure.name).text(figure.name + "_sd");
    }
    csv.end_row();
  }
  if (progress_.figure_names.empty())
    fail("{}: the aggregator of {} reports no weights", option("weights"), model.system().name());
  weights_.emplace(path, OutputFile::Mode::live, progress_.weights.length).append(line_);
  files_.emplace_back(&*weights_, &progress_.weights);
}

void StreamOutputs::explain(const Rows& row) {
  if (!table_ || !table_->explains()) return;
  // Made anew, since the model may have gained a class.
  explanation_ = buffers_.emplace(*stream_.model(), 1, true).outputs();
  stream_.model()->predict(row, explanation_);
}

void StreamOutputs::write_prediction(std::span<const double> probabilities) {
  if (weights_) write_weights();
  if (!predictions_) return;
  for (std::size_t i = 0; i < kept_cells_.size(); ++i)
    kept_cells_[i] = reader_.cell(kept_columns_[i]);
  line_.clear();
  // The table only reads its outputs.
  explanation_.probabilities = const_cast<double*>(probabilities.data());
  table_->row(line_, kept_cells_, explanation_, 0);
  predictions_->file().append(line_);
}

void StreamOutputs::write_weights() {
  const std::vector<Figure> figures = stream_.model()->figures();
  line_ = std::to_string(stream_.model()->steps()) + ',';
  CsvWriter csv(line_);
  for (const std::string& name : progress_.figure_names) {
    const auto found = std::ranges::find(figures, name, &Figure::name);
    const Figure shown = found != figures.end() ? *found : Figure{name, std::nan(""), std::nan("")};
    csv.number(shown.value).number(shown.deviation);
  }
  csv.end_row();
  weights_->append(line_);
}

void StreamOutputs::line_done() {
  if (++unsaved_lines_ >= checkpoint_lines_) return finish();
  const bool has_event = events_ && !events_->unwritten().empty();
  if (has_event ||
      std::ranges::any_of(files_, [](const auto& open) { return open.first->is_full(); }))
    flush();
}

void StreamOutputs::flush_without_saving() {
  for (const auto& [file, known] : files_) file->flush();
}

void StreamOutputs::flush() try { flush_without_saving(); } catch (const Error&) {
  save();
  throw;
}

void StreamOutputs::idle() {
  constexpr double longest_unsaved_seconds = 60;
  flush();
  if (unsaved_lines_ > 0 && since_saved_.seconds() > longest_unsaved_seconds) finish();
}

void StreamOutputs::finish() {
  flush();
  if (std::exchange(has_saved_, true) && unsaved_lines_ == 0) return;
  save();
  if (!checkpoint_.empty()) watch_.checkpoint_saved();
  flush();
  unsaved_lines_ = 0;
  since_saved_ = {};
}

/// The outputs reach the disk first, so that not even a power cut leaves them short of the
/// checkpoint.
void StreamOutputs::save() {
  if (input_ == nullptr) return;
  for (const auto& [file, known] : files_) {
    if (known->path.empty()) continue;
    file->sync();
    known->length = file->written();
    known->unwritten = file->unwritten();
  }
  progress_.input = input_->position();
  progress_.watch = saved_bytes(watch_);
  stream_.state().running->set_file_progress(saved_bytes(progress_));
  write_file(checkpoint_, stream_.bytes());
}

}  // namespace moot
