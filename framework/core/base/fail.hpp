// Raising errors and warnings inside the library.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "moot/host/error.hpp"

namespace moot {

/// Throws BadInput, or with fail<WrongCall>(...) and fail<Failure>(...) those.
template <class Problem = BadInput, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Problem(fmt::format(format, std::forward<Args>(args)...));
}

/// Throws an error of the same type as `problem`, with another message.
[[noreturn]] void rethrow_as(const std::exception& problem, const std::string& message);

void warn(const std::string& message);

/// An option as the caller's front spells it, for advice in a message. `name` is that of the
/// program's flag, without its dashes.
std::string option(std::string_view name, std::string_view value = {});

}  // namespace moot
