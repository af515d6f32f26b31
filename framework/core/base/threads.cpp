// A forked child has none of its parent's other threads, but inherits the locks and queues that
// they held in oneTBB. So once a process has used oneTBB, its children keep out of it, and run
// their loops on the calling thread.
#include "core/base/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>

#include "core/base/cpu_quota.hpp"
#include "moot/host/runtime.hpp"

#ifdef MOOT_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace moot {
namespace {

/// Set before the first use of oneTBB.
std::atomic<bool> pool_touched{false};
bool pool_lost = false;
unsigned forks = 0;
[[maybe_unused]] const int fork_handler = pthread_atfork(nullptr, nullptr, [] {
  ++forks;
  pool_lost = pool_touched;
});

thread_local ThreadLimit* current_limit = nullptr;

/// The cap on the whole process.
struct ProcessCap {
  /// oneTBB counts the cores that the process may run on, but knows nothing of quotas.
  void set(std::size_t threads) {
    const std::scoped_lock lock(mutex);
    control.reset();
    const std::size_t cores = tbb::info::default_concurrency();
    const std::size_t most = threads > 0 ? threads : std::min(cpu_quota(), cores);
    if (most > 0) control.emplace(tbb::global_control::max_allowed_parallelism, most);
  }

  std::mutex mutex;
  std::optional<tbb::global_control> control;
};

ProcessCap& process_cap() {
  if (!pool_touched) pool_touched = true;
  // Never destroyed, since a forked child that exits must not enter oneTBB either.
  static ProcessCap* const cap = [] {
    auto* made = new ProcessCap;
    made->set(0);
    return made;
  }();
  return *cap;
}

#ifdef MOOT_THREAD_SANITIZER
/// ThreadSanitizer cannot see into oneTBB, so it is told that each task comes after the loop's
/// start and before its end. The tasks stay unordered among themselves.
void run_tasks(std::size_t count, const std::function<void(std::size_t)>& body) {
  char start = 0;
  char end = 0;
  __tsan_release(&start);
  const auto task = [&](std::size_t i) {
    __tsan_acquire(&start);
    body(i);
    __tsan_release(&end);
  };
  tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner());
  __tsan_acquire(&end);
}
#else
void run_tasks(std::size_t count, const std::function<void(std::size_t)>& body) {
  tbb::parallel_for(std::size_t{0}, count, body, tbb::simple_partitioner());
}
#endif

}  // namespace

void set_threads(std::size_t threads) {
  if (!pool_lost) process_cap().set(threads);
}

unsigned fork_depth() { return forks; }

struct ThreadLimit::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

ThreadLimit::ThreadLimit(std::size_t threads) : threads_(threads), outer_(current_limit) {
  if (threads > 0) current_limit = this;
}

ThreadLimit::~ThreadLimit() { current_limit = outer_; }

void ThreadLimit::spread(std::size_t count, const std::function<void(std::size_t)>& body) {
  ThreadLimit* const limit = current_limit;
  if (count <= 1 || pool_lost || (limit != nullptr && limit->threads_ == 1)) {
    for (std::size_t i = 0; i < count; ++i) body(i);
    return;
  }
  process_cap();
  const auto loop = [&] { tbb::this_task_arena::isolate([&] { run_tasks(count, body); }); };
  if (limit == nullptr) return loop();
  // The loops within this one stay in its arena, on whichever thread they start.
  if (!limit->arena_) {
    const std::size_t cores = tbb::info::default_concurrency();
    limit->arena_ = std::make_unique<Arena>(static_cast<int>(std::min(limit->threads_, cores)));
  }
  limit->arena_->execute(loop);
}

}  // namespace moot
