// Raising errors and warnings inside the library.
#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>

#include "moot/host/error.hpp"

namespace moot {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

void warn(const std::string& message);

}  // namespace moot
