// The library's side of a CallScope: finding the call that this thread works for.
#pragma once

#include <cstddef>
#include <mutex>
#include <string_view>

#include "moot/host/call.hpp"

namespace moot {

struct CurrentCall {
  /// Null outside every scope.
  static const CallScope* scope();
  /// Makes this thread work for another thread's call. Returns the scope to restore afterwards.
  static const CallScope* adopt(const CallScope* scope);

  static void* context();
  /// True if this call, or every call of the process, has been asked to stop.
  static bool stopped();
  /// False if the call has no handler for warnings.
  static bool warn(const std::string& message);
  static void report(const Progress& progress);
  /// Empty if the call has no spelling of its own.
  static std::string spell(std::string_view option, std::string_view value);
};

/// Throws Interrupted if the call has been asked to stop.
void check_interrupt();

/// A scope for work that repeats what has been done in earnest, and has nothing new to warn of.
inline CallScope without_warnings() {
  return CallScope({.on_warning = [](const std::string& /*message*/) {}});
}

/// Counts the finished steps of a long call, and tells the call's handler of each.
class ProgressCounter {
 public:
  /// `work` is the sum of the steps' sizes, in any measure.
  ProgressCounter(std::string_view unit, std::size_t steps, double work);
  /// Any thread may call it.
  void step(double size);

 private:
  Progress progress_;
  double work_;
  double work_done_ = 0;
  std::mutex mutex_;
};

}  // namespace moot
