// How the host library reports failures.
#pragma once

#include <stdexcept>

namespace moot {

/// The base of all that the library throws. The message names the file, the place and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file, a table, a description or a model is at fault. Its owner can mend it.
class BadInput : public Error {
 public:
  using Error::Error;
};

/// The arguments of a call contradict each other or the object. The calling program is at fault.
class WrongCall : public Error {
 public:
  using Error::Error;
};

/// The request was sound, but an output could not be written or a component reported an error.
class Failure : public Error {
 public:
  using Error::Error;
};

/// The reader of an output pipe has gone, as `head` does. It is usual to end quietly.
class PipeClosed : public Failure {
 public:
  PipeClosed() : Failure("the reader of the output has gone") {}
};

/// Thrown by long calls after Call::stop is set, or after interrupt().
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

}  // namespace moot
