// Weka's ARFF, dense and sparse, and KEEL, which adds ranges, @inputs and @outputs to it.
#include <algorithm>
#include <charconv>
#include <set>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/dates.hpp"
#include "data/labels.hpp"
#include "data/limits.hpp"
#include "data/text/arff_line.hpp"
#include "data/text/format.hpp"

namespace moot {
namespace {

class Arff : public Format {
 public:
  Arff() { description = "ARFF"; }

  /// Takes a line of the header; false for @data.
  bool declare(std::string_view record) {
    Cells scratch;
    scratch.reset(record);
    ArffLine line(record, scratch.unquoted);
    if (line.at_end()) return true;
    const std::string keyword = lower_case(line.token(" \t%"));
    if (keyword == "@attribute") {
      add_attribute(line);
    } else if (keyword == "@inputs" || keyword == "@input") {
      inputs_ = attributes_named(line);
    } else if (keyword == "@outputs" || keyword == "@output") {
      outputs_ = attributes_named(line);
    } else if (keyword != "@relation" && keyword != "@data") {
      fail("expected @attribute or @data, found {}", shown(keyword));
    }
    return keyword != "@data";
  }

  void end_header() {
    if (fields.empty()) fail("no @attribute comes before @data");
    target = outputs_.empty() ? fields.size() - 1 : *outputs_.begin();
    declares_target = !outputs_.empty();
    if (!inputs_.empty() || !outputs_.empty()) description = "KEEL";
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (i == target || (inputs_.empty() ? !outputs_.contains(i) : inputs_.contains(i))) continue;
      fields[i].used = false;
      fields[i].reason = "not among the file's @inputs";
    }
  }

  bool split(const Record& row, Cells& cells) const override {
    const std::string_view record = row.text;
    cells.reset(record);
    ArffLine line(record, cells.unquoted);
    if (line.at_end()) return false;
    if (line.accept('{')) {
      split_sparse(line, cells);
    } else {
      // Weka takes blanks between values as it does commas. KEEL lets a value hold blanks.
      split_dense(record, ",%", cells);
      const std::size_t between_commas = cells.all.size();
      if (between_commas < fields.size()) split_dense(record, ", \t%", cells);
      if (cells.all.size() > fields.size() && record.find(',') != record.npos)
        cells.all.resize(between_commas);
    }
    if (cells.all.size() != fields.size()) {
      fail("{} cells, but the header declares {} attributes", cells.all.size(), fields.size());
    }
    for (const Nominal& nominal : nominals_) check(nominal, cells.all[nominal.field].text);
    return true;
  }

 private:
  struct Nominal {
    std::size_t field;
    /// What a sparse row means by leaving the attribute out.
    std::string first;
    std::vector<std::string> sorted;
  };

  void add_attribute(ArffLine& line) {
    if (fields.size() == limits::columns) fail("more than the limit of {} columns", fields.size());
    Field field{.name = std::string(line.token(" \t{"))};
    const std::string type = line.accept('{') ? "nominal" : lower_case(line.token(" \t[%"));
    field.reason = "declared " + type;
    if (type == "nominal") {
      field.kind = Field::Kind::category;
      field.markers = false;
      add_values(line);
    } else if (type == "numeric" || type == "real" || type == "integer") {
      field.kind = Field::Kind::number;
    } else if (type == "string") {
      field.kind = Field::Kind::text;
    } else if (type == "date") {
      field.kind = Field::Kind::number;
      field.form.is_date = true;
      field.form.date_pattern = line.at_end() ? "yyyy-MM-dd'T'HH:mm:ss" : line.token("%");
      field.used = known_date_pattern(field.form.date_pattern);
      if (!field.used) field.reason += " in an unknown pattern";
    } else {
      fail("attribute {} has the type {}; expected numeric, string, date or a list in braces",
           shown(field.name), shown(type));
    }
    fields.push_back(std::move(field));
  }

  void add_values(ArffLine& line) {
    std::vector<std::string> values;
    while (values.empty() || !line.accept('}')) {
      if (line.at_end()) fail("the list of values has no closing brace");
      const std::string_view value = line.token(",}");
      // Without quotes, {a b} is two values to Weka and one to KEEL, so rows may have either.
      for (auto words = line.was_quoted() ? "" : value; !words.empty();)
        values.emplace_back(take_word(words));
      if (values.empty() || values.back() != value) values.emplace_back(value);
      line.accept(',');
    }
    std::string first = values[0];
    std::ranges::sort(values);
    nominals_.push_back({fields.size(), std::move(first), std::move(values)});
  }

  std::set<std::size_t> attributes_named(ArffLine& line) const {
    std::set<std::size_t> indices;
    while (!line.at_end()) {
      const std::string_view name = line.token(",%");
      const auto found = std::ranges::find(fields, name, &Field::name);
      if (found == fields.end()) fail("{} is not a declared attribute", shown(name));
      indices.insert(found - fields.begin());
      line.accept(',');
    }
    return indices;
  }

  static bool take_weight(ArffLine& line, Cells& cells) {
    if (!line.accept('{')) return false;
    cells.weight = line.token("}");
    if (!line.accept('}') || !line.at_end()) fail("a weight in braces must end the row");
    return true;
  }

  static void split_dense(std::string_view record, std::string_view stops, Cells& cells) {
    cells.reset(record);
    ArffLine line(record, cells.unquoted);
    while (!line.at_end() && cells.all.size() <= limits::columns && !take_weight(line, cells)) {
      std::string_view& cell = cells.all.emplace_back(line.cell(stops)).text;
      line.accept(',');
      // The weight may follow the last value with only a blank between.
      const std::size_t brace = cell.rfind(" {");
      if (line.was_quoted() || brace == cell.npos || !cell.ends_with('}') || !line.at_end())
        continue;
      cells.weight = trimmed(cell.substr(brace + 2, cell.size() - brace - 3));
      cell = trimmed(cell.substr(0, brace));
    }
  }

  void split_sparse(ArffLine& line, Cells& cells) const {
    cells.all.assign(fields.size(), std::string_view("0"));
    for (const Nominal& nominal : nominals_) cells.all[nominal.field].text = nominal.first;
    for (std::size_t least = 0; !line.accept('}'); line.accept(',')) {
      if (line.at_end()) fail("the sparse row has no closing brace");
      const std::string_view text = line.token(" \t,}");
      std::size_t index = fields.size();
      const char* end = text.data() + text.size();
      if (std::from_chars(text.data(), end, index).ptr != end || index < least ||
          index >= fields.size()) {
        fail("found the index {}; indices must rise, from 0 to at most {}", shown(text),
             fields.size() - 1);
      }
      cells.all[index] = line.cell(",}");
      least = index + 1;
    }
    line.accept(',');
    take_weight(line, cells);
    if (!line.at_end()) fail("text follows the closing brace");
  }

  void check(const Nominal& nominal, std::string_view& cell) const {
    const auto& values = nominal.sorted;
    if (cell.empty() || std::binary_search(values.begin(), values.end(), cell)) return;
    // KEEL files declare {0, 1} and then write 1.0.
    const std::int32_t same = find_class(values, cell);
    if (same < 0 && !marks_missing(cell)) {
      fail("{} is not among the declared values of {} ({})", shown(cell),
           shown(fields[nominal.field].name), listed(values));
    }
    cell = same < 0 ? std::string_view() : values[same];
  }

  std::vector<Nominal> nominals_;
  std::set<std::size_t> inputs_;
  std::set<std::size_t> outputs_;
};

bool starts_like_arff(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(text.find('\n') + 1)) {
    std::string_view line = text.substr(0, text.find('\n'));
    const std::string word = lower_case(take_word(line));
    if (!word.empty() && word[0] != '%') return word == "@relation" || word == "@attribute";
  }
  return false;
}

}  // namespace

std::unique_ptr<Format> open_arff(TextRecords& records) {
  if (!starts_like_arff(records.text_ahead())) return nullptr;
  auto arff = std::make_unique<Arff>();
  for (Record record; records.next(record);) {
    try {
      if (arff->declare(record.text)) continue;
      arff->end_header();
      return arff;
    } catch (const Error& error) {
      fail("{}: {}", records.place(record.line), error.what());
    }
  }
  fail("{}: the header has no @data line", records.source());
}

}  // namespace moot
