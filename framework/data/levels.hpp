// The dictionary of a column of categories. A category's code is its place in it.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace moot {

class Levels {
 public:
  explicit Levels(std::vector<std::string> names);
  Levels(const Levels&) = delete;
  Levels& operator=(const Levels&) = delete;

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const char* const* pointers() const { return pointers_.data(); }

  /// The code of the level that is spelled so, or else of the only one that the text can be a
  /// spelling of. Failing that, NaN for a marker of a missing cell, and MOOT_UNSEEN for any other.
  [[nodiscard]] double code_of(std::string_view text) const;

 private:
  std::vector<std::string> names_;
  std::vector<const char*> pointers_;
  /// These two are filled on first use: the levels that a transform makes are never looked up.
  mutable std::once_flag exact_once_;
  mutable std::unordered_map<std::string_view, std::size_t> exact_;
  mutable std::once_flag loose_once_;
  mutable std::unordered_map<std::string, std::vector<std::size_t>> loose_;
};

}  // namespace moot
