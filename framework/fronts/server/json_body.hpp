// The JSON of a request's body, and of a reply's.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace moot::server {

/// A request that is refused with this HTTP status.
class Refusal : public std::runtime_error {
 public:
  Refusal(int http_status, const std::string& message)
      : std::runtime_error(message), status(http_status) {}
  int status;
};

/// A parsed value. Unlike in nlohmann's tree, a number keeps the digits that it was written with,
/// as it would in a file: the category 1.10 is not 1.1.
struct JsonValue {
  enum class Kind : std::uint8_t { null, boolean, number, string, list, object };

  /// Refuses what is not JSON, is nested too deeply, or has too many values.
  static JsonValue parse(std::string_view body);

  /// Appends it as JSON.
  void write(std::string& out) const;
  [[nodiscard]] bool is_scalar() const { return kind < Kind::list; }

  Kind kind = Kind::null;
  /// The value's key, if it is within an object.
  std::string key;
  /// The text of a scalar.
  std::string text;
  std::vector<JsonValue> items;
};

/// A value and its path in the body, such as "labels[2].id", which a refusal names.
struct Field {
  const JsonValue& value;
  std::string path;

  /// True if it is an object with that key, whose value is not null.
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] Field at(std::string_view key) const;
  /// Requires an object with no other keys.
  void allow_keys(std::initializer_list<std::string_view> keys) const;
  /// Requires a list of at most that many.
  [[nodiscard]] std::vector<Field> items(std::size_t most) const;
  [[nodiscard]] const std::string& string() const;
  /// A string, or the spelling of a number or a truth value.
  [[nodiscard]] const std::string& scalar() const;

  [[noreturn]] void refuse(const std::string& problem, int status = 400) const;
};

/// Writes the text as a JSON string. Bytes that are not UTF-8 are replaced.
std::string json_string(std::string_view text);

/// A user's text for a message: in quotes, and cut short.
std::string excerpt(std::string_view text);

/// A JSON list of those strings.
std::string json_list(const std::vector<std::string>& texts);

}  // namespace moot::server
