#include "cli/stream_outputs.hpp"

#include <cmath>

#include "base/fail.hpp"

namespace moot::cli {

StreamOutputs::StreamOutputs(const Arguments& arguments, const RowReader& reader,
                             StreamRunner& runner)
    : reader_(reader),
      runner_(runner),
      checkpoint_(arguments.text("checkpoint")),
      checkpoint_lines_(arguments.integer("checkpoint-every", 10'000, 1)) {
  const Model& model = runner.model();
  // A component that cannot be saved is better found now than after hours.
  if (!checkpoint_.empty()) runner.save(checkpoint_);
  if (arguments.has("weights")) {
    CsvWriter csv(line_);
    csv.text("step");
    for (const Figure& figure : model.figures()) {
      figure_names_.push_back(figure.name);
      csv.text(figure.name).text(figure.name + "_sd");
    }
    csv.end_row();
    if (figure_names_.empty())
      fail("--weights: the aggregator of {} reports no weights", model.system().name());
    weights_.emplace(arguments.text("weights"), OutputFile::Mode::live)
        .write(std::exchange(line_, {}));
  }
  if (!arguments.has("output")) return;
  std::vector<std::string> kept = arguments.list("keep");
  if (!runner.id_column().empty() && std::ranges::count(kept, runner.id_column()) == 0) {
    kept.insert(kept.begin(), runner.id_column());
  }
  for (std::string& column : kept)
    column = reader.name(kept_columns_.emplace_back(reader.find(column)));
  kept_cells_.resize(kept.size());
  votes_.resize(arguments.has("explain") ? model.members() : 0);
  confidences_ = shares_ = std::vector<double>(votes_.size());
  table_.emplace(model, kept, arguments.has("explain")).header(line_);
  predictions_.emplace(arguments.text("output"), OutputFile::Mode::live).write(line_);
}

void StreamOutputs::explain(const Rows& row) {
  if (votes_.empty()) return;
  runner_.model().predict(row, {nullptr, votes_.data(), confidences_.data(), shares_.data()});
}

void StreamOutputs::write_prediction(std::span<const double> probabilities) {
  if (weights_) write_weights();
  if (!predictions_) return;
  for (std::size_t i = 0; i < kept_cells_.size(); ++i)
    kept_cells_[i] = reader_.cell(kept_columns_[i]);
  line_.clear();
  // The table only reads its outputs.
  table_->row(line_, kept_cells_,
              {const_cast<double*>(probabilities.data()), votes_.data(), confidences_.data(),
               shares_.data()},
              0);
  predictions_->write(line_);
}

void StreamOutputs::write_weights() {
  const std::vector<Figure> figures = runner_.model().figures();
  line_ = std::to_string(runner_.model().steps()) + ',';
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
    if (!checkpoint_.empty()) runner_.save(checkpoint_);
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

}  // namespace moot::cli
