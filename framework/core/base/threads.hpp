// How many threads parallel_for may use.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace moot {

/// While it lives, the loops that this thread starts use at most `threads`, and never more than the
/// process may. With 0 it changes nothing.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t threads);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

  /// Runs body(0) to body(count - 1) within the limits of this thread. `body` must not throw.
  static void spread(std::size_t count, const std::function<void(std::size_t)>& body);

 private:
  struct Arena;

  std::size_t threads_;
  ThreadLimit* outer_;
  /// Made by the first loop.
  std::unique_ptr<Arena> arena_;
};

/// How many forks lie between the process that loaded the library and this one.
unsigned fork_depth();

}  // namespace moot
