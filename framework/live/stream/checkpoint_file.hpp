// The file that a stream saves to, and what becomes of one that is there already.
#pragma once

#include "core/base/file_lock.hpp"
#include "moot/host/stream.hpp"

namespace moot {

class CheckpointFile {
 public:
  /// Locks it. `system` is the name or the model that the stream was given. Both must outlive it.
  CheckpointFile(const StreamFileOptions& options, const std::string& system);

  /// True if the stream is to go on from its model, in place of that system.
  [[nodiscard]] bool is_resumed() const { return exists_ && options_.resume && !holds_rows_; }
  /// True if it is to go on from the rows of an unfinished warm-up.
  [[nodiscard]] bool holds_rows() const { return options_.resume && holds_rows_; }
  /// Warns if it holds another system.
  [[nodiscard]] Model load(const Registry& registry) const;
  /// Copies an existing checkpoint aside before the first save, unless the stream goes on from it.
  void keep_if_displaced() const;

 private:
  const StreamFileOptions& options_;
  const std::string& system_;
  std::optional<FileLock> lock_;
  bool exists_ = false;
  bool holds_rows_ = false;
};

/// Throws for files that cannot go together, or with that many systems.
void check_stream_files(const StreamFileOptions& options, std::size_t systems);

}  // namespace moot
