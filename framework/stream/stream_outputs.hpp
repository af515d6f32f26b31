// What stream_file() writes as it goes, for one system: predictions, weights and checkpoints.
#pragma once

#include <optional>

#include "base/files.hpp"
#include "base/stopwatch.hpp"
#include "moot/host/row_reader.hpp"
#include "moot/host/stream.hpp"
#include "predictions/prediction_table.hpp"

namespace moot {

class StreamOutputs {
 public:
  StreamOutputs(const StreamFileOptions& options, const RowReader& reader, Stream& stream);

  /// Before the model observes the row.
  void explain(const Rows& row);
  /// Before it learns anything more.
  void write_prediction(std::span<const double> probabilities);
  /// After all that a line of the input caused.
  void line_done();

  /// Lets readers see all that was written.
  void flush();
  /// Flushes, and saves a checkpoint if one has long been due.
  void idle();
  void finish();

 private:
  void write_weights();

  const RowReader& reader_;
  Stream& stream_;
  std::string line_;

  std::optional<TableOutput> predictions_;
  std::optional<PredictionTable> table_;
  std::vector<std::size_t> kept_columns_;
  std::vector<std::string> kept_cells_;
  std::optional<OutputBuffers> buffers_;
  Outputs explanation_;

  std::optional<OutputFile> weights_;
  std::vector<std::string> figure_names_;

  std::string checkpoint_;
  std::uint64_t checkpoint_lines_;
  std::uint64_t unsaved_lines_ = 0;
  Stopwatch since_saved_;
};

}  // namespace moot
