// What the transforms of categories share: a missing cell is a category of its own.
#pragma once

#include <cmath>
#include <optional>

#include "moot/transform.hpp"

namespace moot {

/// How many categories a column has: its levels, and the missing cell.
inline std::size_t category_count(const InputColumn& column) { return column.levels.size() + 1; }

/// 0 for a missing cell, and then the levels in order. Nothing for a level that training lacked.
inline std::optional<std::size_t> category_of(double code) {
  if (std::isnan(code)) return 0;
  if (code == unseen_code) return std::nullopt;
  return static_cast<std::size_t>(code) + 1;
}

}  // namespace moot
