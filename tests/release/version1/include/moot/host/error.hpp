// How the host library reports failures.
#pragma once

#include <stdexcept>

namespace moot {

/// Bad input or a failed operation. The message names the file, the place and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown by long calls after interrupt().
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

}  // namespace moot
