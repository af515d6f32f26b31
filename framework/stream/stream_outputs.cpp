#include "stream/stream_outputs.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "stream/stream_state.hpp"

namespace moot {

StreamOutputs::StreamOutputs(const StreamFileOptions& options, const RowReader& reader,
                             Stream& stream)
    : reader_(reader),
      stream_(stream),
      checkpoint_(options.checkpoint),
      checkpoint_lines_(options.checkpoint_every) {
  const Model& model = *stream.model();
  // A component that cannot be saved is better found now than after hours.
  if (!checkpoint_.empty()) stream.save(checkpoint_);
  if (!options.weights.empty()) {
    CsvWriter csv(line_);
    csv.text("step");
    for (const Figure& figure : model.figures()) {
      figure_names_.push_back(figure.name);
      csv.text(figure.name).text(figure.name + "_sd");
    }
    csv.end_row();
    if (figure_names_.empty())
      fail("{}: the aggregator of {} reports no weights", option("weights"), model.system().name());
    weights_.emplace(options.weights, OutputFile::Mode::live).write(std::exchange(line_, {}));
  }
  if (options.output.empty()) return;
  std::vector<std::string> kept = options.keep;
  const std::string& id_column = stream.state().running->id_column();
  if (!id_column.empty() && std::ranges::count(kept, id_column) == 0) {
    kept.insert(kept.begin(), id_column);
  }
  for (std::string& column : kept)
    column = reader.name(kept_columns_.emplace_back(reader.find(column)));
  kept_cells_.resize(kept.size());
  table_.emplace(model, kept, options.explain,
                 predictions_.emplace(options.output, OutputFile::Mode::live, options.verbatim),
                 model.decision());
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
  predictions_->write(line_);
}

void StreamOutputs::write_weights() {
  const std::vector<Figure> figures = stream_.model()->figures();
  line_ = std::to_string(stream_.model()->steps()) + ',';
  CsvWriter csv(line_);
  for (const std::string& name : figure_names_) {
    const auto found = std::ranges::find(figures, name, &Figure::name);
    const Figure shown = found != figures.end() ? *found : Figure{name, std::nan(""), std::nan("")};
    csv.number(shown.value).number(shown.deviation);
  }
  csv.end_row();
  weights_->write(line_);
}

void StreamOutputs::line_done() {
  if (++unsaved_lines_ >= checkpoint_lines_) finish();
}

void StreamOutputs::flush() {
  if (predictions_) predictions_->flush();
  if (weights_) weights_->flush();
}

void StreamOutputs::idle() {
  constexpr double longest_unsaved_seconds = 60;
  flush();
  if (unsaved_lines_ > 0 && since_saved_.seconds() > longest_unsaved_seconds) finish();
}

/// A checkpoint never gets ahead of the predictions on disk, unless those can no longer be written.
void StreamOutputs::finish() {
  const auto save = [&] {
    if (!checkpoint_.empty()) stream_.save(checkpoint_);
  };
  try {
    flush();
  } catch (const PipeClosed&) {
    save();
    throw;
  }
  save();
  unsaved_lines_ = 0;
  since_saved_ = {};
}

}  // namespace moot
