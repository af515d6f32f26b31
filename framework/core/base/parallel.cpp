#include "core/base/parallel.hpp"

#include <atomic>
#include <exception>
#include <mutex>

#include "core/base/threads.hpp"

namespace moot {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  // Exceptions are kept from oneTBB, which would cancel nested loops and let them return as if
  // done. The failure of the lowest index wins, so the message is the same for any thread count.
  std::mutex mutex;
  std::atomic<std::size_t> failed{count};
  std::exception_ptr failure;
  const CallScope* const call = CurrentCall::scope();
  const auto guarded = [&](std::size_t i) {
    if (i > failed) return;
    const CallScope* const own_call = CurrentCall::adopt(call);
    try {
      check_interrupt();
      body(i);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (i < failed) {
        failed = i;
        failure = std::current_exception();
      }
    }
    CurrentCall::adopt(own_call);
  };
  ThreadLimit::spread(count, std::cref(guarded));
  if (failure) std::rethrow_exception(failure);
}

}  // namespace moot
