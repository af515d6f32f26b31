// The name, the type and the levels of a column on its way to a member.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "data/levels.hpp"
#include "moot/abi/data.h"

namespace moot {

struct ColumnInfo {
  std::string name;
  std::uint32_t type = MOOT_NUMBER_COLUMN;
  bool has_gaps = false;
  /// Null unless it holds categories.
  std::shared_ptr<const Levels> levels;

  /// True if every cell is a finite number, as classifiers of prepared features expect.
  [[nodiscard]] bool is_feature() const { return !holds_text() && !has_gaps; }
  [[nodiscard]] bool holds_text() const {
    return type == MOOT_CATEGORY_COLUMN || type == MOOT_TEXT_COLUMN;
  }
  [[nodiscard]] std::size_t level_count() const { return levels ? levels->names().size() : 0; }
  /// Points into this object.
  [[nodiscard]] moot_column_info abi() const {
    return {sizeof(moot_column_info), name.c_str(),  type,
            has_gaps ? 1U : 0U,       level_count(), levels ? levels->pointers() : nullptr};
  }
};

}  // namespace moot
