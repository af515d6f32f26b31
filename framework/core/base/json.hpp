// Strict JSON with comments, and the checks that give a value's path in their messages.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "moot/host/error.hpp"

namespace moot {

using Json = nlohmann::ordered_json;

/// Allows comments; refuses duplicate keys and deep nesting.
Json parse_json(std::string_view text, const std::string& source);

/// Never throws on text that is not UTF-8.
std::string dump_json(const Json& value, int indent = -1);

/// A key that its object does not have.
class KeyError : public BadInput {
 public:
  KeyError(const std::string& message, std::string key_path)
      : BadInput(message), path(std::move(key_path)) {}
  std::string path;
};

/// A value and where it stands.
struct JsonPlace {
  const Json& value;
  const std::string& source;
  std::string path;

  [[nodiscard]] bool has(const std::string& key) const;
  /// Fails if it is missing.
  [[nodiscard]] JsonPlace at(const std::string& key) const;
  [[nodiscard]] JsonPlace at(std::size_t index) const;
  [[nodiscard]] std::string path_to(const std::string& key) const;

  [[nodiscard]] std::string located(const std::string& problem) const;
  [[noreturn]] void refuse(const std::string& problem) const;
  /// Refuses the value; a text is answered with the nearest of `names`.
  [[noreturn]] void expected(const std::string& wanted,
                             const std::vector<std::string>& names = {}) const;
  /// Requires an object with no other keys.
  void allow_keys(const std::vector<std::string>& keys) const;

  [[nodiscard]] bool is_integer() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::size_t integer(std::size_t low, std::size_t high) const;
};

}  // namespace moot
