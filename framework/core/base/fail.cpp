#include "core/base/fail.hpp"

#include <cstdio>
#include <mutex>
#include <set>

#include "core/base/current_call.hpp"
#include "core/base/text.hpp"
#include "moot/host/runtime.hpp"

namespace moot {
namespace {
std::mutex warning_mutex;
std::function<void(const std::string&)> warning_handler;
}  // namespace

void rethrow_as(const std::exception& problem, const std::string& message) {
  if (dynamic_cast<const Interrupted*>(&problem) != nullptr) throw Interrupted();
  if (dynamic_cast<const PipeClosed*>(&problem) != nullptr) throw PipeClosed();
  if (dynamic_cast<const Failure*>(&problem) != nullptr) throw Failure(message);
  if (dynamic_cast<const WrongCall*>(&problem) != nullptr) throw WrongCall(message);
  throw BadInput(message);
}

void set_warning_handler(std::function<void(const std::string&)> handler) {
  const std::scoped_lock lock(warning_mutex);
  warning_handler = std::move(handler);
}

void warn(const std::string& text) {
  // A label or a cell in it must not start a new line, or command the terminal.
  const std::string message = printable(text);
  if (CurrentCall::warn(message)) return;
  constexpr std::size_t most_remembered = 1000;
  static std::set<std::string> seen;
  const std::scoped_lock lock(warning_mutex);
  if (warning_handler) return warning_handler(message);
  if (seen.contains(message)) return;
  if (seen.size() < most_remembered) seen.insert(message);
  std::fprintf(stderr, "moot: warning: %s\n", message.c_str());
}

}  // namespace moot
