// Limits on systems. Each is far above real use, and turns exhausted memory into a refusal.
#pragma once

#include <cstddef>

namespace moot::limits {

inline constexpr std::size_t classes = 1000;
inline constexpr std::size_t members = 10'000;
/// After text columns are encoded.
inline constexpr std::size_t features = 1'000'000;
/// The width of one sparse column that a transform gives.
inline constexpr std::size_t sparse_features = 100'000'000;
/// The most rows that may await a label, unless a stream sets its own limit.
inline constexpr std::size_t open_tickets = 100'000;
/// Those that a stream may add to the columns of its warm-up.
inline constexpr std::size_t late_columns = 1000;
/// Of the values that a sweep or `tune` tries.
inline constexpr std::size_t combinations = 1000;
/// Rows x inputs that a resampler may give.
inline constexpr std::size_t resampled_cells = 500'000'000;
inline constexpr std::size_t nested_systems = 4;
inline constexpr std::size_t json_depth = 32;
inline constexpr std::size_t json_bytes = std::size_t{16} << 20;

}  // namespace moot::limits
