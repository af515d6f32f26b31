// How far a stream over a file has come, in its input and its outputs. A checkpoint holds this, so
// that the same command can go on from there.
#pragma once

#include <deque>
#include <unordered_set>

#include "data/text/reader_position.hpp"
#include "moot/sdk/archive.hpp"

namespace moot {

struct StreamFileOptions;

/// How much of one output file has been written.
struct OutputProgress {
  /// Absolute; empty if there is no such output, or it is no regular file.
  std::string path;
  /// The bytes that it held, and those that were to follow but could not be written.
  std::uint64_t length = 0;
  std::string unwritten;

  void state(Archive& archive) { archive(path, length, unwritten); }
};

/// The place at which to go on in a regular file of labels.
struct LabelPosition {
  /// Absolute; empty if there is no such file.
  std::string path;
  /// The bytes and the lines before the first label that has yet to be used.
  std::uint64_t offset = 0;
  std::uint64_t line = 0;

  void state(Archive& archive) { archive(path, offset, line); }
};

/// The latest ids that rows have had, as hashes, in bounded memory.
class RecentIds {
 public:
  void add(std::string_view id, std::size_t most);
  /// True if the id is among those that were loaded from the checkpoint.
  [[nodiscard]] bool came_before_restart(std::string_view id) const;

  void state(Archive& archive);

 private:
  std::deque<std::uint64_t> hashes_;
  std::unordered_set<std::uint64_t> before_restart_;
};

struct StreamProgress {
  ReaderPosition input;
  RecentIds ids;
  OutputProgress predictions;
  OutputProgress weights;
  OutputProgress events;
  /// What settles the outputs' columns: the options, the classes and the figures that they began
  /// with.
  std::string layout;
  std::uint64_t shown_classes = 0;
  std::vector<std::string> figure_names;
  /// The state of the StreamWatch.
  std::string watch;
  LabelPosition labels;
  /// The checkpoint's own folder, absolute.
  std::string folder;

  /// Updates the paths for a run with these files. One that lies as before beside a checkpoint that
  /// has been moved, as when their whole folder was, is the same file.
  void follow_move(const StreamFileOptions& options);

  void state(Archive& archive) {
    archive(input.first_record, input.digest_from, input.line, input.digest, ids, predictions,
            weights, events, layout, shown_classes, figure_names, watch, labels, folder);
  }
};

template <class Value>
std::string saved_bytes(Value& value) {
  std::string bytes;
  const moot_writer writer = Archive::appender(bytes);
  Archive{&writer}(value);
  return bytes;
}

/// `source` names the checkpoint in an error.
template <class Value>
void load_bytes(Value& value, std::string_view bytes, const std::string& source) try {
  Archive{moot_bytes{bytes.data(), bytes.size()}}(value);
} catch (const std::runtime_error& problem) {
  throw BadInput(source + ": " + problem.what());
}

}  // namespace moot
