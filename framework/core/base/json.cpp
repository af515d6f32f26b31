#include "core/base/json.hpp"

#include <cmath>
#include <set>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace moot {
namespace {

/// Follows the parser, which by itself keeps the last of two equal keys.
class StrictNesting {
 public:
  explicit StrictNesting(const std::string& source) : source_(&source) {}

  bool operator()(int /*depth*/, Json::parse_event_t event, const Json& parsed) {
    using Event = Json::parse_event_t;
    if (event == Event::object_start || event == Event::array_start) {
      if (open_.size() >= limits::json_depth) {
        fail("{}: nested deeper than the limit of {}", *source_, limits::json_depth);
      }
      open_.push_back({event == Event::array_start});
    } else if (event == Event::key) {
      open_.back().key = parsed.get<std::string>();
      if (!open_.back().keys.insert(open_.back().key).second) {
        fail("{}: {}: duplicate key", *source_, path());
      }
      if (open_.back().keys.size() > most_keys) fail("{}: {}: too many keys", *source_, path());
    } else {
      if (event != Event::value) open_.pop_back();
      if (!open_.empty()) ++open_.back().index;
    }
    return true;
  }

 private:
  /// An ordered object takes quadratic time to fill.
  static constexpr std::size_t most_keys = 1000;
  struct Level {
    bool is_list = false;
    std::size_t index = 0;
    std::string key;
    std::set<std::string> keys;
  };

  [[nodiscard]] std::string path() const {
    std::string joined;
    for (const Level& level : open_) {
      joined += joined.empty() ? "" : ".";
      joined += level.is_list ? std::to_string(level.index) : level.key;
    }
    return joined;
  }

  const std::string* source_;
  std::vector<Level> open_;
};

}  // namespace

Json parse_json(std::string_view text, const std::string& source) {
  try {
    return Json::parse(text, StrictNesting(source), /*allow_exceptions=*/true,
                       /*ignore_comments=*/true);
  } catch (const Json::exception& problem) {
    std::string_view reason = problem.what();
    reason.remove_prefix(std::min(reason.size(), reason.find("] ") + 2));
    // What it last read may be of any length, and not UTF-8.
    std::string shown(reason.substr(0, 300));
    std::ranges::replace_if(
        shown, [](unsigned char byte) { return byte >= 0x80; }, '?');
    fail("{}: not valid JSON: {}{}", source, shown,
         reason.find("UTF-8") != std::string_view::npos ? "; save the file as UTF-8" : "");
  }
}

std::string dump_json(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

bool JsonPlace::has(const std::string& key) const {
  return value.is_object() && value.contains(key) && !value.at(key).is_null();
}

JsonPlace JsonPlace::at(const std::string& key) const {
  if (!value.is_object() || !value.contains(key)) refuse(fmt::format("'{}' is missing", key));
  return {value.at(key), source, path_to(key)};
}

JsonPlace JsonPlace::at(std::size_t index) const {
  return {value.at(index), source, path_to(std::to_string(index))};
}

std::string JsonPlace::path_to(const std::string& key) const {
  return path.empty() ? key : path + '.' + key;
}

std::string JsonPlace::located(const std::string& problem) const {
  return fmt::format("{}: {}{}{}", source, path, path.empty() ? "" : ": ", problem);
}

void JsonPlace::refuse(const std::string& problem) const { throw BadInput(located(problem)); }

void JsonPlace::expected(const std::string& wanted, const std::vector<std::string>& names) const {
  constexpr std::size_t shown = 60;
  std::string found = dump_json(value);
  if (found.size() > shown) found = found.substr(0, shown) + "...";
  refuse(fmt::format("expected {}, found {}{}", wanted, found,
                     value.is_string() ? suggestion(value.get<std::string>(), names) : ""));
}

void JsonPlace::allow_keys(const std::vector<std::string>& keys) const {
  if (!value.is_object()) expected("an object");
  for (const auto& item : value.items()) {
    if (std::ranges::find(keys, item.key()) != keys.end()) continue;
    const JsonPlace place = at(item.key());
    throw KeyError(place.located(fmt::format("unknown key; expected one of {}{}", listed(keys, 20),
                                             suggestion(item.key(), keys))),
                   place.path);
  }
}

bool JsonPlace::is_integer() const {
  if (!value.is_number()) return false;
  const double number = value.get<double>();
  return number == std::floor(number) && std::abs(number) <= 0x1p53;
}

bool JsonPlace::boolean() const {
  if (!value.is_boolean()) expected("true or false");
  return value.get<bool>();
}

std::string JsonPlace::text() const {
  if (!value.is_string()) expected("a text");
  return value.get<std::string>();
}

std::size_t JsonPlace::integer(std::size_t low, std::size_t high) const {
  if (!is_integer() || value.get<double>() < low || value.get<double>() > high) {
    expected(fmt::format("an integer from {} to {}", low, high));
  }
  return static_cast<std::size_t>(value.get<double>());
}

}  // namespace moot
