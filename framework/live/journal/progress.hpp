// How far a stream over files has come, in its inputs and its outputs. A checkpoint holds this, so
// that the same command can go on from there.
#pragma once

#include "data/text/reader_position.hpp"
#include "live/journal/held_labels.hpp"
#include "live/journal/seen_rows.hpp"

namespace moot {

/// How much of one input has been taken.
struct InputProgress {
  ReaderPosition position;
  /// From the checkpoint's folder.
  std::string path{};
  /// A last line that had no line end, the names of its columns, and the size of the file then.
  std::string unfinished{};
  std::vector<std::string> columns{};
  std::uint64_t size = 0;
  /// True if that line was taken for a whole row after all, when another input came.
  bool is_one_ahead = false;

  void state(Archive& archive) {
    archive(position.first_record, position.digest_from, position.line, position.digest, path,
            unfinished, columns, size, is_one_ahead);
  }
};

/// How much of a regular file of labels has been taken.
struct LabelPosition {
  std::uint64_t offset = 0;
  std::uint64_t line = 0;
  /// The checksum of the bytes before the offset, by which the same file is known.
  std::uint64_t digest = 0;
  /// Format 2 had no checksum, and went by this path from the checkpoint's folder. It is otherwise
  /// empty.
  std::string path;
  /// A last line that had no line end, and whose label may or may not have been whole.
  std::string unfinished_id;
  std::string unfinished_label;

  void state(Archive& archive) {
    archive(offset, line, digest, path, unfinished_id, unfinished_label);
  }
};

/// How much of one output has been written.
struct OutputProgress {
  /// From the checkpoint's folder, so that both can move together.
  std::string path;
  /// The bytes that it is known to hold, and those that are to follow.
  std::uint64_t length = 0;
  std::string unwritten;
  std::string header;

  void state(Archive& archive) { archive(path, length, unwritten, header); }
};

/// What every record of the journal states anew.
struct StreamPlace {
  InputProgress input;
  LabelPosition labels;
  std::vector<OutputProgress> outputs;
  /// The lines since the last checkpoint that was due.
  std::uint64_t unsaved_lines = 0;

  void state(Archive& archive) { archive(input, labels, outputs, unsaved_lines); }
};

struct StreamProgress {
  StreamPlace place;
  /// The regular files that were read before the present input, the latest last.
  std::vector<InputProgress> earlier_inputs;
  SeenRows seen;
  HeldLabels held;
  bool has_events = false;
  /// The state of the StreamWatch.
  std::string watch;

  /// Reads what bytes() gave, in any release. No bytes are a stream that has yet to start.
  static StreamProgress from(std::string_view bytes, const std::string& source);
  std::string bytes();
  void state(Archive& archive) { archive(place, earlier_inputs, seen, held, has_events, watch); }
};

}  // namespace moot
