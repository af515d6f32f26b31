// Limits on data files. Each is far above real use, and turns exhausted memory into a refusal.
#pragma once

#include <cstddef>

namespace moot::limits {

inline constexpr std::size_t line_bytes = std::size_t{16} << 20;
inline constexpr std::size_t columns = 200'000;
/// Rows times columns of a table that is held in memory, where it is dense.
inline constexpr std::size_t cells = 500'000'000;
/// A sparse table that is read as columns is refused if it is wider than this, unless it is small
/// or mostly filled in.
inline constexpr std::size_t sparse_columns = 20'000;
inline constexpr std::size_t sparse_cells = 10'000'000;
/// A gzip file or a workbook may unpack to `unpacked_bytes`, or to `unpacked_ratio` times its size
/// if larger.
inline constexpr std::size_t unpacked_bytes = std::size_t{64} << 20;
inline constexpr std::size_t unpacked_ratio = 200;

}  // namespace moot::limits
