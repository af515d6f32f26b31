#include "fronts/server/json_body.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "fronts/server/limits.hpp"
#include "moot/host/service.hpp"

namespace moot::server {
namespace {

using Kind = JsonValue::Kind;

class TreeBuilder : public nlohmann::json::json_sax_t {
 public:
  bool null() override { return add(Kind::null, "null"); }
  bool boolean(bool truth) override { return add(Kind::boolean, truth ? "true" : "false"); }
  bool number_integer(std::int64_t number) override {
    return add(Kind::number, std::to_string(number));
  }
  bool number_unsigned(std::uint64_t number) override {
    return add(Kind::number, std::to_string(number));
  }
  bool number_float(double /*number*/, const std::string& digits) override {
    return add(Kind::number, digits);
  }
  bool string(std::string& text) override { return add(Kind::string, text); }
  bool binary(nlohmann::json::binary_t& /*bytes*/) override { return false; }

  bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::list); }
  bool end_object() override { return end_array(); }
  bool end_array() override {
    open_.pop_back();
    return true;
  }
  bool key(std::string& name) override {
    key_ = name;
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& problem) override {
    constexpr int number_overflow = 406;
    throw Refusal(400, fmt::format("{}: {}, near byte {}", place(),
                                   problem.id == number_overflow ? "the number is too large"
                                                                 : "this is not valid JSON",
                                   position));
  }

  JsonValue take() { return std::move(outermost_.items.at(0)); }

 private:
  bool add(Kind kind, std::string text) {
    if (++values_ > limits::json_values)
      throw Refusal(413, fmt::format("the body: has over {} values", limits::json_values));
    open_.back()->items.push_back({kind, std::exchange(key_, {}), std::move(text), {}});
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() > limits::json_depth)
      throw Refusal(400, fmt::format("{}: is nested over {} deep", place(), limits::json_depth));
    add(kind, "");
    open_.push_back(&open_.back()->items.back());
    return true;
  }

  /// The path of the innermost list or object that is open.
  [[nodiscard]] std::string place() const {
    constexpr std::size_t longest_key = 60;
    std::string path;
    for (std::size_t i = 2; i < open_.size(); ++i) {
      path += open_[i - 1]->kind == Kind::list
                  ? fmt::format("[{}]", open_[i - 1]->items.size() - 1)
                  : (path.empty() ? "" : ".") + open_[i]->key.substr(0, longest_key);
    }
    return path.empty() ? "the body" : path;
  }

  JsonValue outermost_;
  std::vector<JsonValue*> open_{&outermost_};
  std::string key_;
  std::size_t values_ = 0;
};

}  // namespace

JsonValue JsonValue::parse(std::string_view body) {
  // The parser would take it for the end of the text, and pass over whatever follows.
  if (body.find('\0') != body.npos) throw Refusal(400, "the body: holds a zero byte");
  TreeBuilder builder;
  if (body.find("NaN") == body.npos) {
    nlohmann::json::sax_parse(body, &builder);
  } else {
    nlohmann::json::sax_parse(with_nan_as_null(body), &builder);
  }
  return builder.take();
}

void JsonValue::write(std::string& out) const {
  if (is_scalar()) {
    out += kind == Kind::string ? json_string(text) : text;
    return;
  }
  out += kind == Kind::list ? '[' : '{';
  for (const JsonValue& item : items) {
    if (&item != items.data()) out += ',';
    if (kind == Kind::object) (out += json_string(item.key)) += ':';
    item.write(out);
  }
  out += kind == Kind::list ? ']' : '}';
}

bool Field::has(std::string_view key) const {
  return std::ranges::any_of(value.items, [&](const JsonValue& item) {
    return item.key == key && item.kind != Kind::null;
  });
}

Field Field::at(std::string_view key) const {
  if (value.kind != Kind::object) refuse("must be an object");
  const std::string inner = fmt::format("{}{}{}", path, path.empty() ? "" : ".", key);
  const auto times = std::ranges::count(value.items, key, &JsonValue::key);
  if (times != 1) Field{value, inner}.refuse(times == 0 ? "is missing" : "comes twice");
  return {*std::ranges::find(value.items, key, &JsonValue::key), inner};
}

void Field::allow_keys(std::initializer_list<std::string_view> keys) const {
  if (value.kind != Kind::object) refuse("must be an object");
  for (const JsonValue& item : value.items) {
    if (std::ranges::count(keys, item.key) > 0) continue;
    std::string known;
    for (const std::string_view key : keys) (known += known.empty() ? "" : ", ") += key;
    refuse(fmt::format("has the unknown key {}; it takes {}", excerpt(item.key), known));
  }
}

std::vector<Field> Field::items(std::size_t most) const {
  if (value.kind != Kind::list) refuse("must be a list");
  if (value.items.size() > most)
    refuse(fmt::format("has {} items, and the limit is {}", value.items.size(), most), 413);
  std::vector<Field> fields;
  fields.reserve(value.items.size());
  for (const JsonValue& item : value.items)
    fields.push_back({item, fmt::format("{}[{}]", path, fields.size())});
  return fields;
}

const std::string& Field::string() const {
  if (value.kind != Kind::string) refuse("must be a string");
  return value.text;
}

const std::string& Field::scalar() const {
  if (!value.is_scalar() || value.kind == Kind::null) refuse("must be a string or a number");
  return value.text;
}

void Field::refuse(const std::string& problem, int status) const {
  throw Refusal(status, fmt::format("{}: {}", path.empty() ? "the body" : path, problem));
}

std::string json_string(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) return fmt::format("\"{}\"", text);
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("'{}{}'", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string json_list(const std::vector<std::string>& texts) {
  std::string list = "[";
  for (const std::string& text : texts) (list += list.size() > 1 ? "," : "") += json_string(text);
  return list + ']';
}

}  // namespace moot::server
