// The file that a stream saves to, and what becomes of one that is there already.
#pragma once

#include <filesystem>

#include "live/journal/journal.hpp"

namespace moot {

class CheckpointFile {
 public:
  /// Locks it. `system` is the name or the model that the stream was given. Both must outlive it.
  CheckpointFile(const StreamFileOptions& options, const std::string& system);

  /// True if the stream is to go on from its model, in place of that system.
  [[nodiscard]] bool is_resumed() const { return exists_ && options_.resume && !holds_rows_; }
  /// True if it is to go on from the rows of an unfinished warm-up.
  [[nodiscard]] bool holds_rows() const { return options_.resume && holds_rows_; }
  [[nodiscard]] bool existed() const { return exists_; }
  /// True if this names it.
  [[nodiscard]] bool is(const std::string& path) const;
  /// Loads a MODEL, or the checkpoint itself, with the changes in its journal.
  [[nodiscard]] Model load(const std::string& path, const Registry& registry);
  /// The same for a stream that resumes. It warns if the checkpoint holds another system.
  [[nodiscard]] Model resume(const Registry& registry);
  /// Call this before the first save. It keeps a checkpoint that was not loaded under another name,
  /// unless that holds a warm-up on whose rows the stream has been fitted.
  void keep_if_displaced(bool has_fitted_its_rows);
  /// The folder that the paths in its progress start from.
  [[nodiscard]] std::filesystem::path folder() const;
  /// What its progress calls a file.
  [[nodiscard]] std::string name_of(const std::string& path) const;

  /// Null if there is no checkpoint, or if it is a device.
  [[nodiscard]] Journal* journal() { return journal_ ? &*journal_ : nullptr; }
  void save(Stream& stream);

 private:
  const StreamFileOptions& options_;
  const std::string& system_;
  std::optional<Journal> journal_;
  bool was_loaded_ = false;
  bool exists_ = false;
  bool holds_rows_ = false;
};

/// Throws for files that cannot go together, or with that many systems.
void check_stream_files(const StreamFileOptions& options, std::size_t systems);

}  // namespace moot
