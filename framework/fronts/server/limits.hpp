// What one client may ask of the server. docs/serving.md states them.
#pragma once

#include <chrono>
#include <cstddef>

namespace moot::server {

/// The limits that flags can change.
struct Limits {
  std::size_t body_bytes = std::size_t{4} << 20;
  std::size_t rows = 10'000;
  std::size_t connections = 256;
  /// For a whole request to arrive, for a reply to be taken, and between two requests.
  std::chrono::duration<double> timeout{10};
};

namespace limits {
/// The request line and the headers together.
inline constexpr std::size_t head_bytes = std::size_t{16} << 10;
inline constexpr std::size_t json_depth = 16;
inline constexpr std::size_t json_values = 1'000'000;
}  // namespace limits

}  // namespace moot::server
