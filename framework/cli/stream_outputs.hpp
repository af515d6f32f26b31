// What `moot stream` writes as it goes, for one system: predictions, weights and checkpoints.
#pragma once

#include <optional>

#include "base/files.hpp"
#include "base/stopwatch.hpp"
#include "cli/prediction_table.hpp"
#include "cli/stream_lanes.hpp"

namespace moot::cli {

class StreamOutputs {
 public:
  StreamOutputs(const Arguments& arguments, const RowReader& reader, StreamRunner& runner);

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
  StreamRunner& runner_;
  std::string line_;

  std::optional<OutputFile> predictions_;
  std::optional<PredictionTable> table_;
  std::vector<std::size_t> kept_columns_;
  std::vector<std::string> kept_cells_;
  std::vector<std::int32_t> votes_;
  std::vector<double> confidences_;
  std::vector<double> shares_;

  std::optional<OutputFile> weights_;
  std::vector<std::string> figure_names_;

  std::string checkpoint_;
  std::uint64_t checkpoint_lines_;
  std::uint64_t unsaved_lines_ = 0;
  Stopwatch since_saved_;
};

}  // namespace moot::cli
