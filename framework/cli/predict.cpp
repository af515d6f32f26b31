#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "cli/commands.hpp"
#include "cli/common_flags.hpp"
#include "cli/prediction_table.hpp"
#include "cli/read_flags.hpp"
#include "cli/row_batch.hpp"

namespace moot::cli {
namespace {

/// Predicts a batch and writes its rows. Returns the count of unseen categories.
std::size_t write_batch(const Model& model, const PredictionTable& table, bool explains,
                        const RowBatch& batch, OutputFile& out) {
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

int run_predict(const Arguments& arguments) {
  const Model model = Model::load(arguments.operands[0], registry_of(arguments));
  const std::string& path = arguments.operands[1];
  const bool explains = arguments.has("explain");
  DecisionRule rule{arguments.number("reject-below", 0, 0, 1)};
  std::vector<std::string> inputs = arguments.operands;
  if (arguments.has("loss")) {
    rule.loss = read_loss_matrix(inputs.emplace_back(arguments.text("loss")), model.classes());
  }
  check_outputs(arguments, {"output"}, inputs);
  OutputFile out(arguments.text("output", "-"));

  std::optional<PredictionTable> table;
  std::optional<RowBatch> batch;
  std::size_t unseen = 0;
  const auto drain = [&] {
    if (!batch) return;
    unseen += write_batch(model, *table, explains, *batch, out);
    batch->clear();
    out.flush();
  };
  // On an open pipe, the rows that have come are answered before waiting for more.
  RowReader reader(path, read_options(arguments), &model.schema(), drain);
  reader.select(model.schema());
  std::vector<std::size_t> kept;
  std::vector<std::string> kept_names;
  for (const std::string& column : arguments.list("keep")) {
    kept.push_back(reader.find(column));
    kept_names.push_back(reader.name(kept.back()));
  }
  table.emplace(model, kept_names, explains, rule);
  batch.emplace(model.schema(), kept);
  std::string header;
  table->header(header);
  out.write(header);

  const std::size_t row_cells =
      model.schema().inputs.size() + model.classes().size() + (explains ? 3 * model.members() : 0);
  const std::size_t batch_rows = std::clamp<std::size_t>((1 << 20) / row_cells, 96, 12288);
  while (reader.next()) {
    batch->add(reader);
    if (batch->rows().count == batch_rows) drain();
  }
  drain();
  out.commit();
  if (unseen > 0)
    warn(fmt::format("{}: a category unseen in training is in {} of the cells", path, unseen));
  return 0;
}

}  // namespace

Command predict_command() {
  return {
      "predict",
      "MODEL DATA",
      "Write a model's prediction and probabilities for each row, as CSV",
      "moot predict model.moot new.csv --keep id -o answers.csv",
      2,
      2,
      Flags{
          {"output,o", "FILE", "where to write (standard output)"},
          {"explain", "", "add each member's vote, confidence and weight"},
          {"reject-below", "P", "answer \"don't know\", an empty cell, if no class reaches P"},
          {"loss", "FILE", "answer with the least expected loss; rows are the true classes"},
          {"keep", "COLUMN", "columns to carry to the output, such as an id", Flag::Takes::list}} +
          read_flags(),
      run_predict};
}

}  // namespace moot::cli
