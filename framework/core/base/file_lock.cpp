#include "core/base/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"

namespace moot {

FileLock::FileLock(const std::string& path) {
  std::error_code failure;
  const auto file = std::filesystem::weakly_canonical(std::filesystem::absolute(path), failure);
  lock_path_ = file.string() + ".lock";
  // Its last holder may remove the lock's file between our opening it and locking it.
  for (struct stat status{}; status.st_nlink == 0;) {
    if (descriptor_ >= 0) close(descriptor_);
    descriptor_ = open(lock_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail<Failure>("{}: cannot write: {}", path, std::strerror(errno));
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(descriptor_);
      fail("{}: another stream is writing this checkpoint", path);
    }
    if (fstat(descriptor_, &status) != 0) break;
  }
  remove_unfinished(path);
}

FileLock::~FileLock() {
  unlink(lock_path_.c_str());
  close(descriptor_);
}

}  // namespace moot
