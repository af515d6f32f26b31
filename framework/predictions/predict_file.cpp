#include "moot/host/predict_file.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "data/input_watch.hpp"
#include "data/text/bad_rows.hpp"
#include "model/model_state.hpp"
#include "predictions/prediction_table.hpp"
#include "predictions/row_batch.hpp"

namespace moot {
namespace {

/// Predicts a batch and writes its rows. Returns the count of unseen categories.
std::size_t write_batch(const Model& model, const PredictionTable& table, bool explains,
                        const RowBatch& batch, TableOutput& out) {
  constexpr std::size_t rows_per_part = 512;
  const std::size_t count = batch.rows().count;
  const std::size_t cells = explains ? count * model.members() : 0;
  std::vector<double> probabilities(count * model.classes().size());
  std::vector<std::int32_t> votes(cells);
  std::vector<double> confidences(cells);
  std::vector<double> weights(cells);
  std::size_t unseen = 0;
  const Outputs outputs{probabilities.data(), votes.data(), confidences.data(),
                        weights.data(),       nullptr,      &unseen};
  model.predict(
      batch.rows(),
      explains ? outputs : Outputs{.probabilities = outputs.probabilities, .unseen = &unseen});

  std::vector<std::string> parts(count / rows_per_part + 1);
  parallel_chunks(count, rows_per_part, [&](std::size_t first, std::size_t rows) {
    std::string part;
    for (std::size_t r = first; r < first + rows; ++r)
      table.row(part, batch.carried(r), outputs, r);
    parts[first / rows_per_part] = std::move(part);
  });
  for (const std::string& part : parts) out.write(part);
  return unseen;
}

}  // namespace

void predict_file(const Model& model, const std::string& path, const PredictOptions& options) {
  const bool explains = options.explain;
  TableOutput out(options.output, OutputFile::Mode::atomic, options.verbatim);
  std::optional<PredictionTable> table;
  std::optional<RowBatch> batch;
  InputWatch watch(model.state().team->columns);
  const auto drain = [&] {
    if (!batch) return;
    watch.add(batch->rows(), write_batch(model, *table, explains, *batch, out) > 0);
    batch->clear();
    out.flush();
  };
  // On an open pipe, the rows that have come are answered before waiting for more.
  RowReader reader(path, options.read, &model.schema(), drain);
  reader.select(model.schema());
  std::vector<std::size_t> kept;
  std::vector<std::string> kept_names;
  for (const std::string& column : options.keep) {
    kept.push_back(reader.find(column));
    kept_names.push_back(reader.name(kept.back()));
  }
  table.emplace(model, kept_names, explains, out, options.decision);
  batch.emplace(model.schema(), kept);

  // A batch takes about a million numbers, and gives each thread several blocks.
  const std::size_t row_cells =
      model.schema().inputs.size() + model.classes().size() + (explains ? 3 * model.members() : 0);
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
