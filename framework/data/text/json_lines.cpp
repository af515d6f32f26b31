// JSON Lines: one object on each line, whose keys are the columns. A key that a line lacks is a
// missing cell, and the keys of an inner object are joined to the outer one by a point.
#include "data/text/json_lines.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/base/fail.hpp"
#include "core/base/json.hpp"
#include "data/column_names.hpp"
#include "data/limits.hpp"
#include "data/text/format.hpp"
#include "moot/host/binding.hpp"
#include "moot/host/service.hpp"

namespace moot {
namespace {

/// Hands on each key with its value as a cell. A number keeps the digits that it was written with,
/// and a list becomes its items with blanks between them.
class LineReader : public Json::json_sax_t {
 public:
  static void read(std::string_view line, const OnJsonCell& on_cell) {
    if (!trimmed(line).starts_with('{')) fail("expected one JSON object on each line");
    LineReader reader(on_cell);
    Json::sax_parse(line, &reader);
  }

  bool null() override { return value(""); }
  bool boolean(bool truth) override { return value(truth ? "true" : "false"); }
  bool number_integer(std::int64_t number) override { return value(std::to_string(number)); }
  bool number_unsigned(std::uint64_t number) override { return value(std::to_string(number)); }
  bool number_float(double /*number*/, const std::string& digits) override { return value(digits); }
  bool string(std::string& text) override { return value(trimmed(text), true); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }

  bool start_object(std::size_t /*size*/) override {
    constexpr std::size_t deepest = 32;
    if (outer_lengths_.size() == deepest) fail("objects are nested over {} deep", deepest);
    if (lists_ == 0 && !outer_lengths_.empty()) key_ += '.';
    outer_lengths_.push_back(key_.size());
    return true;
  }
  bool key(std::string& name) override {
    if (lists_ == 0) key_.replace(outer_lengths_.back(), key_.npos, name);
    return true;
  }
  bool end_object() override {
    outer_lengths_.pop_back();
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    if (lists_++ == 0) items_.clear();
    return true;
  }
  bool end_array() override { return --lists_ > 0 || value(trimmed(items_)); }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& /*problem*/) override {
    fail("this is not valid JSON, at byte {}; each line must be one whole object", position);
  }

 private:
  explicit LineReader(const OnJsonCell& on_cell) : on_cell_(on_cell) {}

  bool value(std::string_view cell, bool is_string = false) {
    if (lists_ > 0) {
      items_.append(cell) += ' ';
    } else {
      on_cell_(key_, cell, is_string);
    }
    return true;
  }

  const OnJsonCell& on_cell_;
  std::string key_;
  /// For each open object, how much of the key belongs to those around it.
  std::vector<std::size_t> outer_lengths_;
  std::size_t lists_ = 0;
  std::string items_;
};

class JsonLines : public Format {
 public:
  JsonLines() {
    description = "JSON Lines";
    keeps_padded_codes = true;
    unlisted_cell = std::nan("");
  }

  void widen(std::span<const Record> records) override {
    for (const Record& record : records) {
      try {
        std::size_t last = 0;
        read_json_cells(record.text,
                        [&](const std::string& key, std::string_view cell, bool is_string) {
                          last = add(key);
                          if (!cell.empty() && !is_string) fields[last].holds_strings = false;
                        });
        if (!fields.empty()) ++times_last_[last];
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): reported when the row is split
      }
    }
  }

  std::size_t add(const std::string& key) {
    const auto known = field_of_.find(key);
    if (known != field_of_.end()) return known->second;
    if (fields.size() == limits::columns) fail("more than the limit of {} keys", limits::columns);
    fields.push_back({.name = key, .holds_strings = true});
    return field_of_[key] = fields.size() - 1;
  }

  /// The key that ends most lines, unless no key does.
  [[nodiscard]] std::optional<std::size_t> last_key() const {
    std::size_t lines = 0;
    for (const auto& [field, times] : times_last_) lines += times;
    for (const auto& [field, times] : times_last_) {
      if (10 * times >= 9 * lines) return field;
    }
    return std::nullopt;
  }

  bool split(std::string_view record, Cells& cells) const override {
    cells.reset(record);
    cells.views.resize(fields.size());
    read_json_cells(record, [&](const std::string& key, std::string_view cell, bool /*is_string*/) {
      const auto field = field_of_.find(key);
      if (field == field_of_.end()) {
        if (fields.size() == limits::columns) fail("more than the limit of {} keys", fields.size());
        cells.has_unlisted = cells.has_unlisted || !cell.empty();
        return;
      }
      std::string_view& view = cells.views[field->second];
      if (view.data() != nullptr) fail("the key {} comes twice", shown(key));
      const std::size_t start = cells.unquoted.size();
      view = std::string_view(cells.unquoted.append(cell)).substr(start);
    });
    return true;
  }

 private:
  std::unordered_map<std::string, std::size_t> field_of_;
  std::unordered_map<std::size_t, std::size_t> times_last_;
};

bool starts_like_json(std::string_view text, std::string_view opening) {
  std::string start(text.substr(0, 64));
  std::erase_if(start, [](char letter) { return is_blank(letter) || letter == '\n'; });
  return start.starts_with(opening);
}

}  // namespace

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

void read_json_cells(std::string_view line, const OnJsonCell& on_cell) {
  if (line.find("NaN") == line.npos) return LineReader::read(line, on_cell);
  LineReader::read(with_nan_as_null(line), on_cell);
}

std::unique_ptr<Format> open_json_lines(Records& records, const ReadOptions& options,
                                        const Schema* trained) {
  if (starts_like_json(records.ahead(), "[{") || starts_like_json(records.ahead(), "[[")) {
    fail("{}: this is a JSON list; data is read from JSON Lines, with one object on each line",
         records.source());
  }
  if (!starts_like_json(records.ahead(), "{\"")) return nullptr;
  const std::vector<Record> sample = records.lines_ahead();
  auto format = std::make_unique<JsonLines>();
  format->widen(sample);
  try {
    if (Cells cells; !format->last_key()) format->split(sample[0].text, cells);
  } catch (const Error& problem) {
    fail("{}: {}", records.place(sample[0].line), problem.what());
  }
  if (trained == nullptr) {
    if (!format->last_key() && options.target.empty()) {
      fail("{}: its lines do not end with the same key, so name the classes' key with {}",
           records.source(), option("target"));
    }
    format->target = format->last_key().value_or(0);
    return format;
  }
  // The first lines may lack keys that later ones have.
  std::vector<std::string> keys;
  for (const Field& field : format->fields) keys.push_back(field.name);
  const auto places = match_columns(*trained, keys, records.source(), Absent::missing);
  if (std::ranges::none_of(places, &std::optional<std::size_t>::has_value)) return format;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (!places[i]) format->add(trained->inputs[i].name);
  }
  if (!ColumnNames(keys).find(trained->target)) format->add(trained->target);
  return format;
}

}  // namespace moot
