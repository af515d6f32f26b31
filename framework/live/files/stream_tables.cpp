#include "live/files/stream_tables.hpp"

#include <cmath>
#include <filesystem>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "live/files/wider_csv.hpp"
#include "system/model/model_parts.hpp"

namespace moot {

StreamPredictions::StreamPredictions(const StreamFileOptions& options, const RowReader& reader,
                                     const Model& model, const std::string& id_column,
                                     const OutputStart& start)
    : options_(options),
      reader_(reader),
      model_(model),
      output_(std::in_place, options.output, OutputFile::Mode::live, options.verbatim, start.kept),
      classes_(team_of(model).named_classes()),
      kept_names_(options.keep) {
  if (!id_column.empty() && std::ranges::count(kept_names_, id_column) == 0)
    kept_names_.insert(kept_names_.begin(), id_column);
  for (std::string& column : kept_names_)
    column = reader.name(kept_columns_.emplace_back(reader.find(column)));
  kept_cells_.resize(kept_names_.size());

  for (; classes_ > 0; --classes_) {
    start_table();
    if (start.first_bytes.empty() || start.first_bytes.starts_with(output_->header())) return;
  }
  fail<WrongCall>("{}: was begun with other columns; give {} and {} as before, or another file",
                  options.output, option("keep"), option("explain"));
}

void StreamPredictions::start_table() {
  table_.emplace(model_, kept_names_, options_.explain, *output_, model_.decision(), 0, classes_);
}

bool StreamPredictions::has_new_class() const { return classes_ < team_of(model_).named_classes(); }

void StreamPredictions::add_columns() {
  const std::string& path = options_.output;
  classes_ = team_of(model_).named_classes();
  if (output_->header().empty()) return start_table();
  std::error_code failure;
  if (!can_be_reread(path) ||
      std::filesystem::file_size(path, failure) != output_->file().written()) {
    const std::string& label = model_.classes()[classes_ - 1];
    return warn(fmt::format(
        "the header of the output has gone out, so the class {} gets no column of probabilities; "
        "name it in advance with {}, or write to a file",
        shown(label), option("classes", label)));
  }
  start_table();
  const std::uint64_t size =
      widen_csv(path, output_->header(), output_->separator(), kept_names_.size());
  output_.emplace(path, OutputFile::Mode::live, options_.verbatim, size);
  start_table();
}

void StreamPredictions::explain(const Rows& row) {
  if (!table_ || !table_->explains()) return;
  // Made anew, since the model may have gained a class.
  explanation_ = buffers_.emplace(model_, 1, true).outputs();
  model_.predict(row, explanation_);
}

void StreamPredictions::add_row(std::span<const double> probabilities, std::string& out) {
  for (std::size_t i = 0; i < kept_cells_.size(); ++i)
    kept_cells_[i] = reader_.cell(kept_columns_[i]);
  // The table only reads its outputs.
  explanation_.probabilities = const_cast<double*>(probabilities.data());
  if (table_) table_->row(out, kept_cells_, explanation_, 0);
}

StreamWeightsTable::StreamWeightsTable(const std::string& path, const Model& model,
                                       const OutputStart& start)
    : model_(model), header_("step") {
  for (const Figure& figure : model.figures()) {
    std::string longer = header_ + ',';
    CsvWriter(longer).text(figure.name).text(figure.name + "_sd");
    // A class that has come since the header has a weight, but no column.
    if (!start.first_bytes.empty() && !start.first_bytes.starts_with(longer)) continue;
    header_ = std::move(longer);
    names_.push_back(figure.name);
  }
  header_ += '\n';
  if (!start.first_bytes.empty() && !start.first_bytes.starts_with(header_))
    fail<WrongCall>("{}: was begun with other columns; give another file", path);
  if (names_.empty())
    fail("{}: the aggregator of {} reports no weights", option("weights"), model.system().name());
}

void StreamWeightsTable::add_row(std::string& out) const {
  const std::vector<Figure> figures = model_.figures();
  out += std::to_string(model_.steps()) + ',';
  CsvWriter csv(out);
  for (const std::string& name : names_) {
    const auto found = std::ranges::find(figures, name, &Figure::name);
    const Figure shown = found != figures.end() ? *found : Figure{name, std::nan(""), std::nan("")};
    csv.number(shown.value).number(shown.deviation);
  }
  csv.end_row();
}

}  // namespace moot
