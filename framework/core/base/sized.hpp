// Reading a C struct that starts with its size, and may come from another release.
#pragma once

#include <algorithm>
#include <cstring>

namespace moot {

/// A copy of a sized struct from across the boundary: cut if longer, zero-filled if shorter.
template <class Table>
Table copy_sized(const void* source) {
  Table table{};
  if (source == nullptr) return table;
  std::size_t size = 0;
  std::memcpy(&size, source, sizeof size);
  std::memcpy(&table, source, std::min(size, sizeof table));
  table.size = sizeof table;
  return table;
}

}  // namespace moot
