#include "core/config/settings.hpp"

#include <fmt/ranges.h>

#include <charconv>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace moot {
namespace {

Json setting_value(const std::string& text, const std::string& setting) {
  // Text that opens a list or an object is meant as JSON, so its mistakes are reported as such.
  if (text.starts_with('{') || text.starts_with('[') || Json::accept(text)) {
    return parse_json(text, option("set", setting));
  }
  return text;
}

/// Python's parameters cannot hold a space, so an underscore stands for one too.
bool has_name(const Json& entry, std::string key) {
  if (!entry.is_object() || !entry.value("name", Json()).is_string()) return false;
  if (entry["name"] == key) return true;
  std::ranges::replace(key, '_', ' ');
  return entry["name"] == key;
}

/// The place in a list that a key means: its number, or in a team the name of an entry. The number
/// after the last appends.
std::optional<std::size_t> list_index(const Json& list, const std::string& key) {
  std::size_t index = 0;
  const auto [end, code] = std::from_chars(key.data(), key.data() + key.size(), index);
  if (code == std::errc() && end == key.data() + key.size())
    return index <= list.size() ? std::optional(index) : std::nullopt;
  for (index = 0; index < list.size(); ++index) {
    if (has_name(list[index], key)) return index;
  }
  return std::nullopt;
}

std::string why_not_in(const Json& list, std::string_view list_name, const std::string& key) {
  std::vector<std::string> names;
  for (const Json& entry : list) {
    if (entry.is_object() && entry.value("name", Json()).is_string())
      names.push_back(entry["name"]);
  }
  if (names.empty())
    return fmt::format("'{}' is a list of {}, indexed from 0, not by '{}'", list_name, list.size(),
                       key);
  return fmt::format("'{}' is a list of {}, indexed from 0 or by the names {}, not by '{}'{}",
                     list_name, list.size(), listed(names, 40), key, suggestion(key, names));
}

}  // namespace

std::string key_of(const std::string& setting) { return setting.substr(0, setting.find('=')); }

std::string first_key_of(const std::string& setting) {
  return setting.substr(0, setting.find_first_of(".="));
}

bool lies_within(const std::string& path, const std::string& outer) {
  return (path + '.').starts_with(outer + '.');
}

std::vector<std::string> outermost_first(std::vector<std::string> settings) {
  std::ranges::stable_sort(settings, {}, [](const std::string& setting) {
    return std::ranges::count(key_of(setting), '.');
  });
  return settings;
}

std::string apply_setting(Json& description, const std::string& setting, const std::string& source,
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
  std::string numbered_path;
  bool ends_at_named_entry = false;
  for (const std::string& key : keys) {
    if (!numbered_path.empty()) numbered_path += '.';
    ends_at_named_entry = false;
    if (node->is_array()) {
      const std::optional<std::size_t> index = list_index(*node, key);
      if (!index) {
        throw KeyError(
            fmt::format("{}: {}: {}", source, option("set", path), why_not_in(*node, parent, key)),
            fmt::format("{}", fmt::join(keys.data(), &key + 1, ".")));
      }
      node = &(*node)[*index];
      numbered_path += std::to_string(*index);
      ends_at_named_entry = has_name(*node, key);
    } else {
      numbered_path += key;
      // `validation` and `rows` hold one rule at a time, so the key of another rule starts afresh.
      const bool is_of_folds =
          key == "folds" || key == "keep" || key == "rows" || key == "known_groups";
      const bool same_rule = (node->contains("folds") && is_of_folds) ||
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
  Json value = setting_value(setting.substr(equals + 1), path);
  // An entry that is replaced by its name can still be found by it.
  if (ends_at_named_entry && value.is_object() && !value.contains("name"))
    value["name"] = (*node)["name"];
  *node = std::move(value);
  return numbered_path;
}

}  // namespace moot
