// Keeps two processes from writing one file.
#pragma once

#include <string>

namespace moot {

/// The file is replaced at every save, so the lock is on a file beside it, which goes when this
/// does. The system releases the lock of a process that is killed.
class FileLock {
 public:
  /// Throws if another holds it. It then removes what a killed writer left of unfinished saves.
  explicit FileLock(const std::string& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  std::string lock_path_;
  int descriptor_ = -1;
};

}  // namespace moot
