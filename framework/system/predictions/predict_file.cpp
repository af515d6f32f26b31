#include "moot/host/predict_file.hpp"

#include <algorithm>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "data/input_watch.hpp"
#include "data/text/bad_rows.hpp"
#include "data/text/stream_reading.hpp"
#include "system/model/model_parts.hpp"
#include "system/predictions/prediction_table.hpp"
#include "system/predictions/row_batch.hpp"

namespace moot {
namespace {

/// Predicts a batch and writes its rows. Returns the count of unseen categories.
std::size_t write_batch(const Model& model, const PredictionTable& table, const RowBatch& batch,
                        TableOutput& out) {
  constexpr std::size_t rows_per_part = 512;
  const std::size_t count = batch.rows().count;
  OutputBuffers buffers(model, count, table.explains());
  std::size_t unseen = 0;
  Outputs outputs = buffers.outputs();
  outputs.unseen = &unseen;
  model.predict(batch.rows(), outputs);
  const std::vector<Reason> reasons = table.reasons(batch.rows());

  std::vector<std::string> parts(count / rows_per_part + 1);
  parallel_chunks(count, rows_per_part, [&](std::size_t first, std::size_t rows) {
    std::string part;
    for (std::size_t r = first; r < first + rows; ++r)
      table.row(part, batch.carried(r), outputs, r, reasons);
    parts[first / rows_per_part] = std::move(part);
  });
  for (const std::string& part : parts) out.write(part);
  return unseen;
}

}  // namespace

void predict_file(const Model& model, const std::string& path, const PredictOptions& options) {
  const bool explains = options.explain;
  const DecisionRule rule = model.decision(options.decision);
  TableOutput out(options.output, OutputFile::Mode::atomic, options.verbatim);
  std::optional<PredictionTable> table;
  std::optional<RowBatch> batch;
  InputWatch watch(model.schema(), team_of(model).encoder.columns);
  const auto drain = [&] {
    if (!batch) return;
    watch.add(batch->rows(), write_batch(model, *table, *batch, out) > 0);
    batch->clear();
    out.flush();
  };
  // On an open pipe, the rows that have come are answered before waiting for more.
  RowReader reader(path, options.read, &model.schema(), drain);
  reader.select(model.schema());
  // Answers are matched with their rows by position, so every row needs one.
  StreamReading(reader).keep_empty_rows();
  std::vector<std::size_t> kept;
  std::vector<std::string> kept_names;
  for (const std::string& column : options.keep) {
    kept.push_back(reader.find(column));
    kept_names.push_back(reader.name(kept.back()));
  }
  table.emplace(model, kept_names, explains, out, rule, options.reasons);
  batch.emplace(model.schema(), kept);

  // A batch takes about a million numbers, and gives each thread several blocks.
  const std::size_t classes = model.classes().size();
  const std::size_t row_cells =
      model.schema().inputs.size() + classes + (explains ? (3 + classes) * model.members() : 0);
  const std::size_t batch_rows = std::clamp<std::size_t>((1 << 20) / row_cells, 96, 12288);
  while (next_row(reader, options.skip_bad_rows)) {
    batch->add(reader);
    if (batch->rows().count == batch_rows) drain();
  }
  drain();
  out.commit();
  watch.warn_of_findings(path);
}

}  // namespace moot
