// JSON Lines: one object on each line, whose keys are the columns. A key that a line lacks is a
// missing cell.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/base/fail.hpp"
#include "data/column_names.hpp"
#include "data/derived_columns.hpp"
#include "data/limits.hpp"
#include "data/text/format.hpp"
#include "data/text/json_cells.hpp"
#include "moot/host/binding.hpp"

namespace moot {
namespace {

class JsonLines : public Format {
 public:
  JsonLines() {
    description = "JSON Lines";
    keeps_padded_codes = true;
    reports_unlisted = true;
    unlisted_cell = std::nan("");
  }

  void widen(std::span<const Record> records) override {
    for (const Record& record : records) {
      try {
        std::size_t last = 0;
        read_json_cells(record.text, [&](std::string_view key, const Cell& cell) {
          last = add(std::string(key));
          if (!cell.empty() && cell.type != Cell::Type::string) fields[last].holds_strings = false;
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
    keys_.push_back(key);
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

  bool split(const Record& record, Cells& cells) const override {
    cells.reset(record.text);
    cells.all.resize(fields.size());
    // Most lines have their keys in the order of the fields, which saves looking them up.
    std::size_t next = 0;
    read_json_cells(record.text, [&](std::string_view key, const Cell& cell) {
      if (next >= keys_.size() || keys_[next] != key) {
        const auto field = field_of_.find(std::string(key));
        if (field == field_of_.end()) {
          if (fields.size() == limits::columns)
            fail("more than the limit of {} keys", fields.size());
          cells.has_unlisted = cells.has_unlisted || !cell.empty();
          return;
        }
        next = field->second;
      }
      Cell& own = cells.all[next++];
      if (own.text.data() != nullptr) fail("the key {} comes twice", shown(key));
      own = cell;
      own.text = {cells.unquoted.data() + cells.unquoted.size() + cell.blanks_before,
                  cell.text.size()};
      cells.unquoted += cell.untrimmed();
    });
    return true;
  }

 private:
  /// These stay as they are if a field is renamed.
  std::vector<std::string> keys_;
  std::unordered_map<std::string, std::size_t> field_of_;
  std::unordered_map<std::size_t, std::size_t> times_last_;
};

}  // namespace

std::unique_ptr<Format> open_json_lines(TextRecords& records, const ReadOptions& options,
                                        const Schema* trained) {
  if (starts_like_json(records.text_ahead(), "[[")) {
    fail("{}: this is a JSON list of lists; each row must be an object, with a key for each column",
         records.source());
  }
  if (!starts_like_json(records.text_ahead(), "{\"")) return nullptr;
  const std::vector<Record> sample = records.ahead(SIZE_MAX);
  auto format = std::make_unique<JsonLines>();
  format->widen(sample);
  try {
    if (Cells cells; !format->last_key()) format->split(sample[0], cells);
  } catch (const Error& problem) {
    fail("{}: {}", records.place(sample[0].line), problem.what());
  }
  if (trained == nullptr) {
    const auto named = std::ranges::find_if(format->fields, is_target_name, &Field::name);
    if (!format->last_key() && options.target.empty() && named == format->fields.end()) {
      fail("{}: its lines do not end with the same key, so name the classes' key with {}",
           records.source(), option("target"));
    }
    format->target = format->last_key().value_or(
        named != format->fields.end() ? named - format->fields.begin() : 0);
    return format;
  }
  // The first lines may lack keys that later ones have.
  std::vector<std::string> keys;
  for (const Field& field : format->fields) keys.push_back(field.name);
  const auto places = match_columns(*trained, keys, records.source(), Absent::missing);
  if (std::ranges::none_of(places, &std::optional<std::size_t>::has_value)) return format;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (!places[i]) format->add(origin_of(trained->inputs[i]));
  }
  if (!ColumnNames(keys).find(trained->target)) format->add(trained->target);
  return format;
}

}  // namespace moot
