// The library's threads.
#pragma once

#include "core/base/current_call.hpp"

#include <cstddef>
#include <functional>

namespace moot {

/// Runs body(0) to body(count - 1), each as its own task, and rethrows a task's exception. While it
/// waits, the caller runs only these tasks, so its scratch memory and its clock stay its own.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls body(first, count) for consecutive runs of `chunk` items. The runs do not depend on the
/// number of threads, and a single run stays on the calling thread.
template <class Body>
void parallel_chunks(std::size_t items, std::size_t chunk, const Body& body) {
  if (items <= chunk) {
    if (items > 0) body(std::size_t{0}, items);
    return;
  }
  parallel_for((items + chunk - 1) / chunk, [&](std::size_t i) {
    const std::size_t first = i * chunk;
    body(first, items - first < chunk ? items - first : chunk);
  });
}

}  // namespace moot
