#include "data/text/table_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/column_names.hpp"

namespace moot {

namespace {

std::unique_ptr<Format> open_text(Records& records, const ReadOptions& options,
                                  const Schema* trained) {
  std::unique_ptr<Format> format = open_json_lines(records, options, trained);
  if (!format) format = open_arff(records);
  if (!format && !options.separator) format = open_libsvm(records, trained);
  return format ? std::move(format) : open_delimited(records, options, trained);
}

std::unique_ptr<Format> open_converted(Records& records, ReadOptions options,
                                       const Schema* trained) {
  if (!records.converted()->columns.empty()) return open_declared(records);
  options.separator = ',';
  options.decimal = '.';
  std::unique_ptr<Format> format = open_delimited(records, options, trained);
  if (format) format->keeps_padded_codes = true;
  return format;
}

}  // namespace

TableReader::TableReader(const std::string& path, const ReadOptions& options, const Schema* trained,
                         bool patient, std::function<void()> on_wait)
    : records_(path, options, std::move(on_wait)),
      options_(options),
      markers_(options.missing),
      marker_values_(plain_numbers(markers_)),
      declared_classes_(options.classes),
      for_model_(trained != nullptr) {
  open(options, trained, patient);
  if (!format_->named) name_by_position(options, trained);
  make_names_distinct();
  if (!target_ && !trained && options.has_separate_labels && lacks_target(options.target)) {
    std::string name = options.target.empty() ? "class" : options.target;
    while (find_name(name)) name += '_';
    format_ = with_empty_target(std::move(format_), name);
    target_ = format_->target;
  }
  if (!target_) find_target(options.target, trained);
  apply(options);
  if (!trained) return;
  markers_.insert(markers_.end(), trained->missing_markers.begin(), trained->missing_markers.end());
  marker_values_ = plain_numbers(markers_);
  std::ranges::copy(trained->labels_like_missing, std::back_inserter(declared_classes_));
}

/// With no name given, the usual column is the target unless it holds fractions.
bool TableReader::lacks_target(const std::string& given) const {
  if (!given.empty()) return !find_name(given) && !plain_number(given);
  Cells cells;
  return std::ranges::any_of(records_.lines_ahead(), [&](const Record& record) {
    try {
      if (!split(record, cells)) return false;
    } catch (const RowError&) {
      return false;  // It is reported in its turn.
    }
    const std::optional<double> number = plain_number(cells.views[format_->target]);
    return number && *number != std::floor(*number);
  });
}

void TableReader::find_target(const std::string& given, const Schema* trained) {
  if (!trained) {
    target_ = given.empty() ? format_->target : find(given);
    return;
  }
  // A number may be the target's place in the training file, which says nothing of this one.
  const auto place = std::ranges::find(trained->header, trained->target) - trained->header.begin();
  const bool as_trained =
      given.empty() || given == trained->target || given == std::to_string(place + 1);
  target_ = as_trained ? find_name(trained->target) : find(given);
}

void TableReader::open(const ReadOptions& options, const Schema* trained, bool patient) {
  if (options.separator == '"' || options.separator == '\n') {
    fail("a quote or a line end cannot be the separator");
  }
  records_.skip_lines(options.skip.value_or(0));
  // Reading the first record refuses an overlong line before anything looks at it.
  Record first;
  if (!records_.next(first)) fail("{}: there are no rows", records_.source());
  records_.rewind(first);
  for (records_.gather(patient);; records_.read_more()) {
    format_ = records_.converted() != nullptr ? open_converted(records_, options, trained)
                                              : open_text(records_, options, trained);
    if (format_) return;
  }
}

void TableReader::name_by_position(const ReadOptions& options, const Schema* trained) {
  std::vector<Field>& all = format_->fields;
  if (trained) {
    std::vector<std::string> known = trained->header;
    if (all.size() != known.size()) std::erase(known, trained->target);
    if (all.size() != known.size()) {
      fail("{}: {} columns and no header, but the model expects {}, or {} with the target ({})",
           records_.source(), all.size(), known.size(), trained->header.size(),
           listed(trained->header));
    }
    for (std::size_t i = 0; i < all.size(); ++i) all[i].name = known[i];
    return;
  }
  // Features count on past the target, so they keep their names in a file that lacks it.
  const auto name_around = [&](std::size_t target) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i].name = i == target ? "class" : fmt::format("x{}", i < target ? i + 1 : i);
    }
  };
  name_around(format_->target);
  if (options.target.empty()) return;
  target_ = find(options.target);
  name_around(*target_);
}

void TableReader::make_names_distinct() {
  std::unordered_set<std::string> taken;
  for (const Field& field : fields()) taken.insert(field.name);
  std::unordered_map<std::string, std::size_t> uses;
  std::vector<std::string> renamed;
  for (std::size_t i = 0; i < fields().size(); ++i) {
    std::string& name = format_->fields[i].name;
    const bool unnamed = name.empty();
    if (!unnamed && ++uses[name] == 1) continue;
    std::string fresh =
        unnamed ? fmt::format("column{}", i + 1) : fmt::format("{}_{}", name, uses[name]);
    while (!taken.insert(fresh).second) fresh += '_';
    name = fresh;
    if (!unnamed) renamed.push_back(shown(name));
  }
  if (renamed.empty()) return;
  warn(fmt::format("{}: some columns share a name; the later ones are now {}", records_.source(),
                   listed(renamed)));
}

void TableReader::apply(const ReadOptions& options) {
  const auto each = [&](const std::vector<std::string>& columns, const auto& change) {
    for (const std::string& column : columns) {
      // The flags that a model was fitted with may name columns that it doesn't need.
      if (for_model_ && !find_name(column) && !plain_number(column)) continue;
      change(format_->fields[find(column)]);
    }
  };
  const auto force = [](Field::Kind kind, const char* flag) {
    return [=](Field& field) {
      const bool declares_pattern = kind == Field::Kind::date && field.used && field.form.is_date;
      field.kind = declares_pattern ? Field::Kind::number : kind;
      field.form.is_date = kind == Field::Kind::date;
      field.form.words_are_missing = kind == Field::Kind::number;
      if (!declares_pattern) field.form.date_pattern.clear();
      field.used = true;
      field.reason = "set by " + option(flag);
    };
  };
  for (Field& field : format_->fields) field.form.date_order = options.date_order;
  each(options.text, force(Field::Kind::category, "text"));
  each(options.numbers, force(Field::Kind::number, "numbers"));
  each(options.dates, force(Field::Kind::date, "dates"));
  each(options.ignore, [&](Field& field) {
    if (target_ && &field == &fields()[*target_] && !for_model_) {
      fail("{}: column {} is the target, so {} cannot leave it out; name another with {}",
           records_.source(), shown(field.name), option("ignore"), option("target"));
    }
    // The column of times is read all the same, and left out afterwards.
    field.used = !for_model_ && !options.time.empty() && &field == &fields()[find(options.time)];
    field.ignored = true;
    field.reason = "left out by " + option("ignore");
  });
  if (!options.row_weight.empty()) find_weights(options.row_weight);
  if (options.group.empty() || (options.group == "none" && !find_name("none"))) return;
  group_ = find(options.group);
  if (group_ == target_) {
    fail("{}: column {} cannot be both the target and the group", records_.source(),
         shown(fields()[*group_].name));
  }
}

void TableReader::find_weights(const std::string& column) {
  if (for_model_ && !find_name(column) && !plain_number(column)) {
    return warn(fmt::format("{}: has no column {}, so each of its rows counts once",
                            records_.source(), shown(column)));
  }
  Field& field = format_->fields[weight_column_.emplace(find(column))];
  if (weight_column_ == target_) {
    fail("{}: column {} cannot be both the target and the weight", records_.source(),
         shown(field.name));
  }
  field.used = false;
  field.ignored = true;
  field.reason = "it holds the rows' weights";
}

std::vector<std::string> TableReader::names() const {
  std::vector<std::string> all;
  for (const Field& field : fields()) all.push_back(field.name);
  return all;
}

std::optional<std::size_t> TableReader::find_name(const std::string& name) const {
  const auto exact = std::ranges::find(fields(), name, &Field::name);
  if (exact != fields().end()) return exact - fields().begin();
  return ColumnNames(names()).find(name);
}

std::size_t TableReader::find(const std::string& column) const {
  if (const auto named = find_name(column)) return *named;
  if (column.empty() || !std::ranges::all_of(column, is_digit)) {
    fail("{}: there is no column {}{}", records_.source(), shown(column),
         format_->named || for_model_ ? suggestion(column, names())
                                      : "; the file has no header, so give a number from 1");
  }
  std::size_t number = 0;
  std::from_chars(column.data(), column.data() + column.size(), number);
  if (number == 0 || number > fields().size()) {
    fail("{}: there is no column {}; they count from 1 to {}", records_.source(), column,
         fields().size());
  }
  return number - 1;
}

std::string TableReader::description() const {
  if (records_.converted() != nullptr) return format_->description;
  return format_->description + "; " + records_.storage();
}

}  // namespace moot
