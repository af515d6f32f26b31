// The lock of a model or a stream.
#pragma once

#include <atomic>
#include <memory>
#include <shared_mutex>
#include <thread>

#include "core/base/fail.hpp"
#include "core/base/threads.hpp"

namespace moot::capi {

/// A shared mutex that survives a fork. The threads that held it do not exist in the child, so
/// there it starts afresh. If one of them was changing the object, the child's copy is half
/// changed, and every use of it fails.
class ObjectMutex {
 public:
  void lock() {
    recover();
    mutex_.lock();
    changing_ = true;
  }
  void unlock() {
    changing_ = false;
    mutex_.unlock();
  }
  void lock_shared() {
    recover();
    mutex_.lock_shared();
  }
  void unlock_shared() { mutex_.unlock_shared(); }

 private:
  void recover() {
    const unsigned now = fork_depth();
    while (ready_at_ != now) {
      if (changing_ && claimed_at_ != now)
        fail<WrongCall>("another thread was changing this model when the process forked");
      // The first thread of the child to come here renews it, and any others wait.
      if (claimed_at_.exchange(now) == now) {
        std::this_thread::yield();
      } else {
        std::construct_at(&mutex_);
        ready_at_ = now;
      }
    }
  }

  std::shared_mutex mutex_;
  std::atomic<bool> changing_{false};
  /// Depths of forking.
  std::atomic<unsigned> claimed_at_{fork_depth()};
  std::atomic<unsigned> ready_at_{fork_depth()};
};

}  // namespace moot::capi
