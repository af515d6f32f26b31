// Looking a column up by its name.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "data/cells.hpp"
#include "data/numbers.hpp"

namespace moot {

/// Borrows the names. Not for several threads at once.
class ColumnNames {
 public:
  explicit ColumnNames(std::span<const std::string> names) : names_(names) {
    for (std::size_t i = 0; i < names.size(); ++i) exact_.emplace(names[i], i);
  }

  /// The exact name, else the only one that differs just by case and punctuation. A name that is a
  /// number must be exact, since 1.5 is not 15.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const {
    if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
    if (plain_number(name)) return std::nullopt;
    if (loose_.empty()) {
      for (std::size_t i = 0; i < names_.size(); ++i) loose_.emplace(loosely(names_[i]), i);
    }
    const std::string loose = loosely(name);
    if (loose_.count(loose) != 1) return std::nullopt;
    return loose_.find(loose)->second;
  }

 private:
  std::span<const std::string> names_;
  std::unordered_map<std::string_view, std::size_t> exact_;
  /// Filled when first needed.
  mutable std::unordered_multimap<std::string, std::size_t> loose_;
};

}  // namespace moot
