// What stream_file() writes as it goes, for one system: predictions, weights, events and
// checkpoints.
//
// All that a line of the input causes is first put in the outputs' buffers, and written only once
// the line is done. So when a write fails, the stream stands between two lines and can be saved.
#pragma once

#include <optional>

#include "core/base/stopwatch.hpp"
#include "live/stream/progress.hpp"
#include "live/stream/stream_watch.hpp"
#include "system/predictions/prediction_table.hpp"

namespace moot {

class StreamOutputs {
 public:
  /// All must outlive it. It appends to the outputs that `progress` knows, and keeps that up to
  /// date. `input` is null if there is no checkpoint.
  StreamOutputs(const StreamFileOptions& options, const RowReader& reader, Stream& stream,
                StreamWatch& watch, StreamProgress& progress, const PositionKeeper* input);

  /// Call this before the model observes the row.
  void explain(const Rows& row);
  /// Call this before the model learns anything more.
  void write_prediction(std::span<const double> probabilities);
  /// Call this after all that a line of the input has caused.
  void line_done();

  /// Lets readers see all that was written. If that fails, it saves first.
  void flush();
  /// The same for a stream that stands within a line, and so must not be saved.
  void flush_without_saving();
  /// Flushes, and saves a checkpoint if one has long been due.
  void idle();
  void finish();

 private:
  void open_weights(const std::string& path);
  void open_predictions(const StreamFileOptions& options);
  void write_weights();
  void save();

  const RowReader& reader_;
  Stream& stream_;
  StreamWatch& watch_;
  StreamProgress& progress_;
  const PositionKeeper* input_;
  std::string line_;

  std::optional<TableOutput> predictions_;
  std::optional<PredictionTable> table_;
  std::vector<std::size_t> kept_columns_;
  std::vector<std::string> kept_cells_;
  std::optional<OutputBuffers> buffers_;
  Outputs explanation_;

  std::optional<OutputFile> weights_;
  std::optional<OutputFile> events_;
  /// The files that are open, each with its progress.
  std::vector<std::pair<OutputFile*, OutputProgress*>> files_;

  std::string checkpoint_;
  std::uint64_t checkpoint_lines_;
  std::uint64_t unsaved_lines_ = 0;
  bool has_saved_ = false;
  Stopwatch since_saved_;
};

}  // namespace moot
