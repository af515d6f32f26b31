#include "base/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <optional>

#include "moot/host/runtime.hpp"

namespace moot {

void set_threads(std::size_t threads) {
  static std::mutex mutex;
  static std::optional<tbb::global_control> control;
  const std::scoped_lock lock(mutex);
  control.reset();
  if (threads > 0) control.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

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
  if (count == 1) {
    guarded(0);
  } else {
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, count, guarded, tbb::simple_partitioner()); });
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace moot
