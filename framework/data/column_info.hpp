// The name, the type and the levels of a column on its way to a member.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "moot/abi/data.h"

namespace moot {

/// The dictionary of a column of categories. A category's code is its place in it.
class Levels {
 public:
  explicit Levels(std::vector<std::string> names) : names_(std::move(names)) {
    for (const std::string& name : names_) {
      codes_.emplace(name, pointers_.size());
      pointers_.push_back(name.c_str());
    }
  }
  Levels(const Levels&) = delete;
  Levels& operator=(const Levels&) = delete;

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const char* const* pointers() const { return pointers_.data(); }
  /// MOOT_UNSEEN if it has no such level.
  [[nodiscard]] std::int32_t code_of(std::string_view name) const {
    const auto found = codes_.find(name);
    return found != codes_.end() ? found->second : MOOT_UNSEEN;
  }

 private:
  std::vector<std::string> names_;
  std::vector<const char*> pointers_;
  std::unordered_map<std::string_view, std::int32_t> codes_;
};

struct ColumnInfo {
  std::string name;
  std::uint32_t type = MOOT_NUMBER_COLUMN;
  bool has_gaps = false;
  /// Null unless it holds categories.
  std::shared_ptr<const Levels> levels;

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
