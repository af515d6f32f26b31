// Keeps the state of a stream on the disk, for `moot stream` and `moot serve` alike: as a
// checkpoint, and a journal of every change since. Either goes on from what the other has left.
//
// Besides the changes, the journal has marks. A mark names a checkpoint by its size and checksum,
// and says that this checkpoint holds all records before it. The mark is written first, then the
// checkpoint, and then the journal is cut down to the mark. Wherever a crash falls, the checkpoint
// on the disk has its mark, so replaying the records after that mark applies each exactly once.
#pragma once

#include "core/base/file_lock.hpp"
#include "live/journal/write_ahead_log.hpp"
#include "moot/host/stream.hpp"

namespace moot {

std::string journal_path(const std::string& checkpoint);

/// For one thread at a time, but for sync() and is_broken().
class Journal {
 public:
  /// Locks the checkpoint, which must be a regular file or absent.
  explicit Journal(const std::string& checkpoint);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  /// Removes a journal that holds no change.
  ~Journal();

  /// What the disk holds; nothing if there is no checkpoint. This or start_afresh() comes first.
  std::optional<Model> recover(const Registry& registry);
  /// Keeps any journal under another name, and if asked its checkpoint, whose new name it returns.
  std::string start_afresh(bool keeps_checkpoint);

  /// Makes a change and its record together. `apply` returns false if it changed nothing. The
  /// stream must have been saved since it was recovered.
  void add(const std::string& record, const std::function<bool()>& apply);
  /// Waits until the disk has every change so far.
  void sync() { log_.sync(); }
  /// Writes the checkpoint, and empties the journal.
  void save(Stream& stream);

  /// True once it has grown so much that a checkpoint is due, however few the rows.
  [[nodiscard]] bool is_long() const;
  [[nodiscard]] bool has_changes() const { return has_changes_; }
  [[nodiscard]] bool is_broken() const { return log_.is_broken(); }

 private:
  std::string checkpoint_;
  FileLock lock_;
  WriteAheadLog log_;
  /// True unless the checkpoint is known to hold all that the journal does.
  bool has_changes_ = true;
  /// The journal's length at the latest attempt to save.
  std::uint64_t bytes_at_save_ = 0;
};

}  // namespace moot
