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
  /// Of a sparse column: every index is below it.
  std::size_t width = 0;
  /// Of free text: most cells have several words, which measurements such as "5.1 cm" have not.
  bool has_phrases = false;
  /// Set only for a resampler; see moot_column_info.
  std::size_t category = 0;
  /// As in moot_column_info. No transform is given such a column, since it could bend the order.
  std::int32_t monotone = 0;

  /// True if every cell is a finite number, as classifiers of prepared features expect.
  [[nodiscard]] bool is_feature() const { return !holds_text() && !has_gaps; }
  [[nodiscard]] bool is_sparse() const { return type == MOOT_SPARSE_COLUMN; }
  /// True if classifiers that take sparse columns are given it as such.
  [[nodiscard]] bool becomes_sparse() const { return is_sparse() || has_phrases; }
  /// True if its cells come in as texts.
  [[nodiscard]] bool holds_text() const {
    return type == MOOT_CATEGORY_COLUMN || type == MOOT_TEXT_COLUMN || is_sparse();
  }
  [[nodiscard]] std::size_t level_count() const { return levels ? levels->names().size() : 0; }
  /// Points into this object.
  [[nodiscard]] moot_column_info abi() const {
    return {sizeof(moot_column_info),
            name.c_str(),
            type,
            has_gaps ? 1U : 0U,
            level_count(),
            levels ? levels->pointers() : nullptr,
            0,
            width,
            category,
            monotone};
  }
};

}  // namespace moot
