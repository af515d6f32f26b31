// A lock for many readers or one writer.
#pragma once

#include <mutex>
#include <shared_mutex>

namespace moot {

/// A writer waits only for the readers that came
/// before it. With a std::shared_mutex alone, steady predictions would keep every label out.
class FairLock {
 public:
  std::shared_lock<std::shared_mutex> read() {
    const std::scoped_lock turn(turnstile_);
    return std::shared_lock(mutex_);
  }
  std::unique_lock<std::shared_mutex> write() {
    const std::scoped_lock turn(turnstile_);
    return std::unique_lock(mutex_);
  }

 private:
  std::mutex turnstile_;
  std::shared_mutex mutex_;
};

}  // namespace moot
