// A failed property is a crash, which is what the fuzzer looks for.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace moot::fuzz {

inline void require(bool condition, const char* property) {
  if (condition) return;
  std::fprintf(stderr, "it is not true that %s\n", property);
  std::abort();
}

}  // namespace moot::fuzz
