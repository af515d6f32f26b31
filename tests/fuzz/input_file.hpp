// Hands a fuzzer's input to code that takes a path.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <string_view>

namespace moot::fuzz {

/// The path of a file in memory that holds `bytes` until the next call.
inline std::string as_file(std::string_view bytes) {
  static const int descriptor = memfd_create("input", 0);
  const bool written = ftruncate(descriptor, 0) == 0 &&
                       pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes);
  if (!written) std::abort();
  return "/dev/fd/" + std::to_string(descriptor);
}

}  // namespace moot::fuzz
