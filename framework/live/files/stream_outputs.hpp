// What stream_file() writes as it goes, for one system: predictions, weights, events, the journal
// and checkpoints.
//
// All that a line of the input causes reaches the outputs' buffers only once the line is done. The
// journal gets those bytes, with the lines' steps, before any output does. So whatever a reader has
// seen survives a restart, and a restart can write whatever is still owed.
#pragma once

#include "core/base/stopwatch.hpp"
#include "live/files/stream_start.hpp"
#include "live/files/stream_tables.hpp"
#include "live/journal/feed.hpp"

namespace moot {

class StreamOutputs {
 public:
  /// Both must outlive it. It opens the outputs, and writes nothing until start().
  StreamOutputs(StartedStreams& started, Feed& feed, bool is_same_input);
  /// Saves the first checkpoint, so that a component that cannot be saved is found at once.
  void start();

  /// Call this before the model observes the row.
  void explain(const Rows& row);
  /// Call this before the model learns anything more.
  void write_prediction(std::span<const double> probabilities);
  /// Call this after all that a line of the input has caused. Only one that `counts` brings the
  /// next checkpoint nearer.
  void line_done(bool counts);

  /// Lets readers see all that whole lines have caused, for a stream that stands within a line and
  /// so must not be saved.
  void flush_without_saving();
  /// Flushes, and saves a checkpoint if one has long been due.
  void idle();
  void finish();

 private:
  struct Output {
    OutputFile* file = nullptr;
    OutputProgress progress;
    /// What the present line has added so far.
    std::string line;
  };

  [[nodiscard]] const OutputProgress* known(const std::string& path) const;
  [[nodiscard]] OutputStart start_of(const std::string& path) const;
  void begin(Output& output, const std::string& path, OutputFile& file, const OutputStart& start,
             const std::string& header);
  void keep_debts();
  void show_new_classes();
  /// Moves what the line has caused to the buffers. True if that holds an event.
  bool end_line();
  void note_outputs();
  void record();
  void write_files();
  void flush();
  void save();
  /// The same, with the outputs as they were last noted.
  void save_state();
  void save_as_due();

  StartedStreams& started_;
  const StreamFileOptions& options_;
  StreamPlace& place_;
  Feed& feed_;
  Journal* journal_;
  bool is_same_input_;

  std::optional<StreamPredictions> predictions_;
  std::optional<StreamWeightsTable> weights_;
  std::optional<OutputFile> weights_file_;
  std::optional<OutputFile> events_file_;
  Output of_predictions_;
  Output of_weights_;
  Output of_events_;
  /// Those of the three that are open.
  std::vector<Output*> outputs_;
  /// Files that an earlier run could not finish, and that this one was not given.
  std::vector<OutputProgress> debts_;

  /// False if a line has ended since the last flush.
  bool is_flushed_ = true;
  Stopwatch since_saved_;
};

}  // namespace moot
