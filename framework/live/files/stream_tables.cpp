#include "live/files/stream_tables.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "system/model/model_parts.hpp"

namespace moot {

StreamPredictions::StreamPredictions(const StreamFileOptions& options, const RowReader& reader,
                                     const Model& model, const std::string& id_column,
                                     const OutputStart& start, std::uint64_t shown_classes)
    : reader_(reader),
      model_(model),
      output_(options.output, OutputFile::Mode::live, options.verbatim, start.kept),
      shown_classes_(team_of(model).named_classes()) {
  std::vector<std::string> kept = options.keep;
  if (!id_column.empty() && std::ranges::count(kept, id_column) == 0)
    kept.insert(kept.begin(), id_column);
  for (std::string& column : kept)
    column = reader.name(kept_columns_.emplace_back(reader.find(column)));
  kept_cells_.resize(kept.size());

  const bool has_begun = !start.first_bytes.empty();
  if (has_begun) shown_classes_ = std::min(shown_classes_, shown_classes);
  for (; shown_classes_ > 0; --shown_classes_) {
    table_.emplace(model, kept, options.explain, output_, model.decision(), 0, shown_classes_);
    if (!has_begun || start.first_bytes.starts_with(output_.header())) return;
  }
  fail<WrongCall>("{}: was begun with other columns; give {} and {} as before, or another file",
                  options.output, option("keep"), option("explain"));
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
