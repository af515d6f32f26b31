// Exceptions on either side of the C boundary, and none across it.
#pragma once

#include <cstdio>
#include <exception>
#include <stdexcept>

#include "moot/abi/base.h"

namespace moot::detail {

template <class Body>
[[gnu::always_inline]] inline moot_status guarded(moot_error* error, const Body& body) noexcept {
  try {
    body();
    return MOOT_OK;
  } catch (const std::exception& exception) {
    std::snprintf(error->message, sizeof error->message, "%s", exception.what());
  } catch (...) {
    std::snprintf(error->message, sizeof error->message, "an exception of unknown type");
  }
  return MOOT_FAILED;
}

/// Calls function(arguments..., error) and throws its message if it fails.
template <class Function, class... Arguments>
[[gnu::always_inline]] inline void call(Function function, Arguments... arguments) {
  moot_error error;
  error.message[0] = '\0';
  if (function(arguments..., &error) == MOOT_OK) return;
  error.message[sizeof error.message - 1] = '\0';
  throw std::runtime_error(error.message);
}

}  // namespace moot::detail
