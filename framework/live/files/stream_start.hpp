// Opens a stream's input, loads the models that it was given, and fits the other systems on its
// warm-up.
#pragma once

#include "data/row_weights.hpp"
#include "live/files/checkpoint_file.hpp"
#include "live/files/label_source.hpp"
#include "live/files/warm_up_log.hpp"
#include "live/stream/named_rows.hpp"

namespace moot {

struct ResumedInput {
  /// True if it is the input of the last run, which may have grown since.
  bool is_same = false;
  /// The unfinished last line of that run's file, if another input has taken the file's place. No
  /// more of the line will come, so it is to be read before the rows of this input.
  std::string earlier_line;
};

struct StartedStreams {
  /// What they refer to must outlive it. Throws WarmUpUnfinished, having saved the rows so far, if
  /// the stream is to resume and its input stops within the warm-up.
  StartedStreams(const std::vector<std::string>& given, const Registry& registry,
                 const std::string& path, const StreamFileOptions& options);

  [[nodiscard]] bool should_finish() const { return options.finish != nullptr && *options.finish; }
  [[nodiscard]] bool is_regular_file() const;
  void on_bad_row(const RowError& problem);
  /// Tells a row from others. Its id must not be empty.
  [[nodiscard]] RowIdentity identity_of(std::string_view id,
                                        std::span<const NamedCell> cells) const;
  /// Opens the input once more, from its start.
  [[nodiscard]] RowReader another_reader() const;
  /// The label that the source holds for a row, unless the row has its `own`.
  std::string label_for(std::string_view id, std::string_view own);

  const std::string& path;
  const StreamFileOptions& options;
  CheckpointFile checkpoint;
  /// As the checkpoint or the MODEL has it, and kept up to date.
  StreamProgress progress;
  std::optional<RowReader> reader;
  std::optional<StreamReading> reading;
  std::optional<PositionKeeper> position;
  std::optional<std::size_t> id_column;
  std::optional<LabelSource> labels;
  ResumedInput resumed;
  /// The id and the label on the unfinished last line of a file of labels that has been replaced.
  std::pair<std::string, std::string> unfinished_label;
  /// Called while the reader waits, once the warm-up is over.
  std::function<void()> on_wait;

  /// One for each stream; a sweep makes several of one that was given.
  std::vector<std::string> names;
  std::vector<Stream> streams;
  Dataset warm_up;
  std::size_t warm_up_rows = 0;
  std::uint64_t skipped_rows = 0;

 private:
  /// A row of the warm-up whose label has yet to come.
  struct WaitingRow {
    std::string id;
    KeptRow row;
    double weight;
  };

  void open(std::span<const System> systems, const std::string& saved_id);
  void open_labels();
  void hold_labels();
  void note_warm_up_row(const std::string& id, std::vector<NamedCell> cells, double weight,
                        bool waits);
  [[nodiscard]] std::size_t share_of_rows(double share) const;
  void read_warm_up(std::span<const System> systems);
  void find_labels(std::span<const std::string> ids, std::span<std::string> found);
  void wait();

  ReadOptions read_;
  /// The schema of a model that was given, if any was.
  const Schema* trained_ = nullptr;
  std::vector<WaitingRow> waiting_;
  std::optional<WarmUpLog> log_;
  std::optional<ClassWeights> class_weights_;
};

}  // namespace moot
