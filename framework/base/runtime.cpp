#include "moot/host/runtime.hpp"

#include <cstdio>
#include <mutex>
#include <set>

#include "base/fail.hpp"

namespace moot {
namespace {
std::mutex warning_mutex;
std::function<void(const std::string&)> warning_handler;
}  // namespace

const char* version() { return MOOT_VERSION; }

void set_warning_handler(std::function<void(const std::string&)> handler) {
  const std::scoped_lock lock(warning_mutex);
  warning_handler = std::move(handler);
}

void warn(const std::string& message) {
  constexpr std::size_t remembered = 1000;
  static std::set<std::string> seen;
  const std::scoped_lock lock(warning_mutex);
  if (warning_handler) return warning_handler(message);
  if (seen.contains(message)) return;
  if (seen.size() < remembered) seen.insert(message);
  std::fprintf(stderr, "moot: warning: %s\n", message.c_str());
}

}  // namespace moot
