#include "config/settings.hpp"

#include <charconv>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace moot {
namespace {

Json setting_value(const std::string& text, const std::string& setting) {
  // Text that opens a list or an object is meant as JSON, so its mistakes are reported as such.
  if (text.starts_with('{') || text.starts_with('[') || Json::accept(text)) {
    return parse_json(text, option("set", setting));
  }
  return text;
}

}  // namespace

void apply_setting(Json& description, const std::string& setting, const std::string& source,
                   const std::function<Json(const std::string&)>& open_nested) {
  const std::size_t equals = setting.find('=');
  const std::string path = setting.substr(0, equals);
  const std::vector<std::string> keys = split(path, '.');
  if (equals == std::string::npos || std::ranges::count(keys, "") > 0 ||
      keys.size() > limits::json_depth) {
    fail("{}: expected key.path=VALUE", option("set", setting));
  }
  Json* node = &description;
  std::string_view parent;
  for (const std::string& key : keys) {
    if (node->is_array()) {
      std::size_t index = 0;
      const auto [end, code] = std::from_chars(key.data(), key.data() + key.size(), index);
      // One past the end appends.
      if (code != std::errc() || end != key.data() + key.size() || index > node->size()) {
        throw KeyError(fmt::format("{}: {}: '{}' is a list of {}, indexed from 0, not by '{}'",
                                   source, option("set", path), parent, node->size(), key),
                       path);
      }
      node = &(*node)[index];
    } else {
      // These two hold one rule at a time, and "keep", "rows" and "group_copies" are parts of one.
      const bool same_rule =
          (node->contains("folds") && (key == "folds" || key == "keep" || key == "rows")) ||
          (node->contains("holdout") && key == "holdout") ||
          (key == "group_copies" && node->is_object());
      if ((parent == "validation" || parent == "rows") && !same_rule) *node = Json::object();
      if (parent == "system" && node->is_string() && open_nested) *node = open_nested(*node);
      // Elsewhere a name is short for {"type": name}.
      if (node->is_string()) *node = {{"type", *node}};
      if (!node->is_object()) *node = Json::object();
      node = &(*node)[key];
    }
    parent = key;
  }
  *node = setting_value(setting.substr(equals + 1), path);
}

}  // namespace moot
