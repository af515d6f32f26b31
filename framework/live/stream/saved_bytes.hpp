// A value that has a state(), as bytes of its own.
#pragma once

#include "moot/host/error.hpp"
#include "moot/sdk/archive.hpp"

namespace moot {

template <class Value>
std::string saved_bytes(Value& value, std::uint32_t version = 1) {
  std::string bytes;
  const moot_writer writer = Archive::appender(bytes);
  Archive{&writer, version}(value);
  return bytes;
}

/// `source` names the bytes in an error.
template <class Value>
void load_bytes(Value& value, std::string_view bytes, const std::string& source,
                std::uint32_t version = 1) try {
  Archive{moot_bytes{bytes.data(), bytes.size()}, version}(value);
} catch (const std::runtime_error& problem) {
  throw BadInput(source + ": " + problem.what());
}

}  // namespace moot
