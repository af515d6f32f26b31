#include "data/text/json_cells.hpp"

#include <simdjson.h>

#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"
#include "data/numbers.hpp"
#include "moot/host/service.hpp"

namespace moot {
namespace {

namespace ondemand = simdjson::ondemand;

class ObjectReader {
 public:
  explicit ObjectReader(const OnJsonCell& on_cell) : on_cell_(on_cell) {}

  /// `key_` is what goes before each of its keys.
  void read_object(ondemand::object object, std::size_t depth) {
    check_depth(depth);
    const std::size_t outer_length = key_.size();
    for (ondemand::field field : object) {
      std::string_view key = field.unescaped_key();
      ondemand::value value = field.value();
      const std::string_view token = value.raw_json_token();
      if (outer_length > 0 || token.starts_with('{'))
        key = key_.replace(outer_length, key_.npos, key);
      if (token.starts_with('{')) {
        key_ += '.';
        read_object(value.get_object(), depth + 1);
        key_.resize(outer_length);
      } else if (token.starts_with('[')) {
        std::string items;
        append_items(value, items, depth);
        on_cell_(key, trimmed(items));
      } else {
        on_cell_(key, scalar(value, token));
      }
    }
  }

 private:
  static void check_depth(std::size_t depth) {
    constexpr std::size_t deepest = 32;
    if (depth >= deepest) fail("objects and lists are nested over {} deep", deepest);
  }

  static Cell scalar(ondemand::value& value, std::string_view token) {
    if (token.starts_with('"')) return {Cell::Type::string, std::string_view(value.get_string())};
    while (!token.empty() && token.back() <= ' ') token.remove_suffix(1);
    Cell cell(token);
    const bool is_number = !token.empty() &&
                           (is_digit(token.back()) || token.ends_with("Infinity")) &&
                           read_plain_number(token, cell.value);
    if (is_number) cell.type = Cell::Type::number;
    if (is_number || token == "true" || token == "false") return cell;
    if (token != "null" && token != "NaN") throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
    return {};
  }

  static void append_items(ondemand::value value, std::string& items, std::size_t depth) {
    check_depth(depth);
    const std::string_view token = value.raw_json_token();
    if (token.starts_with('[')) {
      for (ondemand::value item : value.get_array()) append_items(item, items, depth + 1);
    } else if (token.starts_with('{')) {
      for (ondemand::field field : value.get_object())
        append_items(field.value(), items, depth + 1);
    } else {
      items.append(scalar(value, token).text) += ' ';
    }
  }

  const OnJsonCell& on_cell_;
  std::string key_;
};

/// The parser reads a little past the end of its text.
ondemand::document parse_padded(ondemand::parser& parser, std::string& text) {
  const std::size_t length = text.size();
  text.append(simdjson::SIMDJSON_PADDING, ' ');
  return parser.iterate(text.data(), length, text.size());
}

void require_end(ondemand::document& document) {
  if (document.current_location().error() != simdjson::OUT_OF_BOUNDS)
    throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
}

}  // namespace

void read_json_cells(std::string_view object, const OnJsonCell& on_cell) try {
  if (!trimmed(object).starts_with('{')) fail("expected one JSON object on each line");
  thread_local ondemand::parser parser;
  thread_local std::string padded;
  ondemand::document document = parse_padded(parser, padded.assign(object));
  ObjectReader(on_cell).read_object(document.get_object(), 0);
  require_end(document);
} catch (const simdjson::simdjson_error&) {
  fail("this is not valid JSON; each line must be one whole object");
}

std::string json_list_as_lines(std::string& list, const std::string& source) {
  std::string lines;
  std::size_t rows = 0;
  try {
    ondemand::parser parser;
    ondemand::document document = parse_padded(parser, list);
    for (ondemand::object object : document.get_array()) {
      const std::size_t start = lines.size();
      lines += std::string_view(object.raw_json());
      std::replace(lines.begin() + start, lines.end(), '\n', ' ');
      lines += '\n';
      ++rows;
    }
    require_end(document);
  } catch (const simdjson::simdjson_error& problem) {
    fail("{}{}: this is no valid JSON list of objects: {}", source,
         rows > 0 ? fmt::format(", after row {}", rows) : "", problem.what());
  }
  return lines;
}

bool starts_like_json(std::string_view text, std::string_view opening) {
  std::string start(text.substr(0, 64));
  std::erase_if(start, [](char letter) { return is_blank(letter) || letter == '\n'; });
  return start.starts_with(opening);
}

std::string with_nan_as_null(std::string_view json) {
  std::string mended;
  bool in_text = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (!in_text && json.substr(i).starts_with("NaN")) {
      mended += "null";
      i += 2;
      continue;
    }
    mended += json[i];
    in_text = in_text != (json[i] == '"');
    if (json[i] == '\\' && i + 1 < json.size()) mended += json[++i];
  }
  return mended;
}

}  // namespace moot
