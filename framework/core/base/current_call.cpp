#include "core/base/current_call.hpp"

#include <algorithm>
#include <utility>

#include "moot/host/error.hpp"
#include "moot/host/runtime.hpp"

namespace moot {
namespace {
thread_local const CallScope* current_scope = nullptr;
std::atomic<bool> process_interrupted{false};
}  // namespace

CallScope::CallScope(Call call)
    : call_(std::move(call)),
      outer_(std::exchange(current_scope, this)),
      mutex_(outer_ != nullptr ? outer_->mutex_ : &own_mutex_) {}

CallScope::~CallScope() { current_scope = outer_; }

const CallScope* CurrentCall::scope() { return current_scope; }

const CallScope* CurrentCall::adopt(const CallScope* scope) {
  return std::exchange(current_scope, scope);
}

void* CurrentCall::context() {
  for (const CallScope* scope = current_scope; scope != nullptr; scope = scope->outer_) {
    if (scope->call_.context != nullptr) return scope->call_.context;
  }
  return nullptr;
}

void* call_context() { return CurrentCall::context(); }

bool CurrentCall::stopped() {
  for (const CallScope* scope = current_scope; scope != nullptr; scope = scope->outer_) {
    if (scope->call_.stop != nullptr && *scope->call_.stop) return true;
  }
  return process_interrupted;
}

bool CurrentCall::warn(const std::string& message) {
  for (const CallScope* scope = current_scope; scope != nullptr; scope = scope->outer_) {
    if (!scope->call_.on_warning) continue;
    const std::scoped_lock lock(*scope->mutex_);
    scope->call_.on_warning(message);
    return true;
  }
  return false;
}

void CurrentCall::report(const Progress& progress) {
  for (const CallScope* scope = current_scope; scope != nullptr; scope = scope->outer_) {
    if (!scope->call_.on_progress) continue;
    const std::scoped_lock lock(*scope->mutex_);
    return scope->call_.on_progress(progress);
  }
}

std::string CurrentCall::spell(std::string_view option, std::string_view value) {
  for (const CallScope* scope = current_scope; scope != nullptr; scope = scope->outer_) {
    if (!scope->call_.spell_option) continue;
    const std::scoped_lock lock(*scope->mutex_);
    return scope->call_.spell_option(option, value);
  }
  return "";
}

void interrupt(bool set) { process_interrupted = set; }

void check_interrupt() {
  if (CurrentCall::stopped()) throw Interrupted();
}

ProgressCounter::ProgressCounter(std::string_view unit, std::size_t steps, double work)
    : progress_{unit, 0, steps}, work_(work) {
  CurrentCall::report(progress_);
}

void ProgressCounter::step(double size) {
  const std::scoped_lock lock(mutex_);
  ++progress_.done;
  work_done_ += size;
  progress_.share = progress_.done == progress_.steps ? 1 : std::min(1.0, work_done_ / work_);
  CurrentCall::report(progress_);
}

}  // namespace moot
