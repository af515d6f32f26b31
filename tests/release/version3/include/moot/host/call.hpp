// Warnings, progress and interruption for some calls of the library, and for no others.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

namespace moot {

struct Progress {
  /// What the steps are, such as "folds".
  std::string_view unit;
  std::size_t done = 0;
  std::size_t steps = 0;
  /// The estimated share of the work that is done, from 0 to 1. Steps may differ in size.
  double share = 0;
};

/// The handlers run one at a time, on any thread. They must not throw or call the library.
struct Call {
  /// If this is empty, warnings go to the handler of the process (runtime.hpp).
  std::function<void(const std::string&)> on_warning;
  /// Told of the start and of each step of a fit, a comparison, an assessment or a simulation.
  std::function<void(const Progress&)> on_progress;
  /// Once this is true, long calls throw Interrupted at their next unit of work.
  const std::atomic<bool>* stop = nullptr;
  /// How a message names an option, such as ("decimal", "comma"); the value may be empty. Without
  /// it, options are named as the C++ fields are: `.decimal = ','`.
  std::function<std::string(std::string_view option, std::string_view value)> spell_option;
  /// What call_context() gives.
  void* context = nullptr;
};

/// Tells a component of the program's own which call its thread is working for; null if none.
void* call_context();

/// A Call::spell_option that spells options as the `moot` program's flags, such as "--decimal
/// comma".
std::string spell_as_flag(std::string_view option, std::string_view value);

/// While it lives, the calls that this thread makes belong to `call`, on whichever threads they do
/// their work. Scopes nest, and what an inner one leaves unset it takes from the outer one.
class CallScope {
 public:
  explicit CallScope(Call call);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope();

 private:
  friend struct CurrentCall;

  Call call_;
  const CallScope* outer_;
  std::mutex own_mutex_;
  /// Guards the handlers. Nested scopes share handlers, so they use the outermost one's mutex.
  std::mutex* mutex_;
};

}  // namespace moot
