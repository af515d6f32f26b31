#include "data/text/table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "data/column_names.hpp"
#include "data/dates.hpp"
#include "data/limits.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {
namespace {

bool starts_like_json(std::string_view text) {
  std::string start(text.substr(0, 64));
  std::erase_if(start, [](char letter) { return is_blank(letter) || letter == '\n'; });
  return start.starts_with("{\"") || start.starts_with("[{") || start.starts_with("[[");
}

std::string why_no_number(std::string_view cell, const Field& field, Reading reading,
                          bool for_model) {
  const std::string subject = fmt::format("{} in column {}", shown(cell), shown(field.name));
  const std::string as_missing =
      fmt::format("correct it, or pass {} to read it as missing", option("missing", cell));
  if (cell == field.name) return "the header is repeated here; remove the line";
  if (reading == Reading::ambiguous) {
    return fmt::format("{} may have a decimal mark or group thousands; pass {} or {}", subject,
                       option("decimal", "point"), option("decimal", "comma"));
  }
  if (reading == Reading::infinite) return subject + " is infinite; " + as_missing;
  if (field.kind == Field::Kind::date) {
    return fmt::format("{} is not a date like {}; {}", subject, field.date_pattern, as_missing);
  }
  if (looks_like_number(cell)) {
    return fmt::format("{} has another decimal mark than the rest; {}", subject, as_missing);
  }
  return fmt::format(
      "{} is not a number; {}, or {} for every such word{}", subject, as_missing,
      option("numbers", field.name),
      for_model ? "" : fmt::format("; {} reads categories", option("text", field.name)));
}

}  // namespace

Table::Table(const std::string& path, const ReadOptions& options, const Schema* trained,
             bool patient, std::function<void()> on_wait)
    : records_(path, options.encoding, std::move(on_wait)),
      markers_(options.missing),
      for_model_(trained != nullptr) {
  open(options, trained, patient);
  if (!format_->named) name_by_position(options, trained);
  make_names_distinct();
  if (!target_) find_target(options.target, trained);
  apply(options);
  if (!trained) return;
  markers_.insert(markers_.end(), trained->missing_markers.begin(), trained->missing_markers.end());
}

void Table::find_target(const std::string& given, const Schema* trained) {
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

void Table::open(const ReadOptions& options, const Schema* trained, bool patient) {
  if (options.separator == '"' || options.separator == '\n') {
    fail("a quote or a line end cannot be the separator");
  }
  records_.skip_lines(options.skip.value_or(0));
  // Reading the first record refuses an overlong line before anything looks at it.
  Record first;
  if (!records_.next(first)) fail("{}: there are no rows", records_.source());
  records_.rewind(first);
  for (records_.gather(patient);; records_.read_more()) {
    if (starts_like_json(records_.ahead())) {
      fail("{}: this is JSON; data is read from delimited text, ARFF, KEEL and LIBSVM files",
           records_.source());
    }
    format_ = open_arff(records_);
    if (!format_ && !options.separator) format_ = open_libsvm(records_, trained);
    if (!format_) format_ = open_delimited(records_, options, trained);
    if (format_) return;
  }
}

void Table::name_by_position(const ReadOptions& options, const Schema* trained) {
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

void Table::make_names_distinct() {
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

void Table::apply(const ReadOptions& options) {
  const auto each = [&](const std::vector<std::string>& columns, const auto& change) {
    for (const std::string& column : columns) {
      // The flags that a model was fitted with may name columns that it doesn't need.
      if (for_model_ && !find_name(column) && !plain_number(column)) continue;
      change(format_->fields[find(column)]);
    }
  };
  const auto force = [](Field::Kind kind, const std::string& reason) {
    return [=](Field& field) {
      field.kind = kind;
      field.used = true;
      field.reason = reason;
    };
  };
  each(options.text, force(Field::Kind::category, "set by " + option("text")));
  each(options.numbers, force(Field::Kind::lenient_number, "set by " + option("numbers")));
  each(options.ignore, [&](Field& field) {
    if (target_ && &field == &fields()[*target_] && !for_model_) {
      fail("{}: column {} is the target, so {} cannot leave it out; name another with {}",
           records_.source(), shown(field.name), option("ignore"), option("target"));
    }
    field.used = false;
    field.ignored = true;
    field.reason = "left out by " + option("ignore");
  });
  if (options.group.empty()) return;
  group_ = find(options.group);
  if (group_ == target_) {
    fail("{}: column {} cannot be both the target and the group", records_.source(),
         shown(fields()[*group_].name));
  }
}

std::vector<std::string> Table::names() const {
  std::vector<std::string> all;
  for (const Field& field : fields()) all.push_back(field.name);
  return all;
}

std::optional<std::size_t> Table::find_name(const std::string& name) const {
  const auto exact = std::ranges::find(fields(), name, &Field::name);
  if (exact != fields().end()) return exact - fields().begin();
  return ColumnNames(names()).find(name);
}

std::size_t Table::find(const std::string& column) const {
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

std::string Table::description() const { return format_->description + "; " + records_.storage(); }

bool Table::split(const Record& record, Cells& cells) const {
  try {
    return format_->split(record.text, cells);
  } catch (const Error& error) {
    throw RowError(fmt::format("{}: {}", records_.place(record.line), error.what()));
  }
}

bool Table::missing(std::string_view cell, std::size_t column) const {
  return cell.empty() || (fields()[column].markers && marks_missing(cell)) ||
         std::ranges::find(markers_, cell) != markers_.end();
}

double Table::number(std::string_view cell, std::size_t column, std::size_t line) const {
  const Field& field = fields()[column];
  double value = NAN;
  Reading reading = Reading::word;
  if (field.kind != Field::Kind::date) {
    reading = read_number(cell, field.decimal, value);
  } else if (const auto seconds = read_date(cell, field.date_pattern)) {
    reading = Reading::number;
    value = *seconds;
  }
  if (reading == Reading::number && markers_.empty()) return value;
  if (missing(cell, column)) return NAN;
  if (reading == Reading::number) return value;
  if (reading == Reading::word && field.kind == Field::Kind::lenient_number) return NAN;
  throw RowError(
      fmt::format("{}: {}", records_.place(line), why_no_number(cell, field, reading, for_model_)));
}

std::string_view Table::label(const Cells& cells, std::string& store) const {
  if (!target_ || missing(cells.views[*target_], *target_)) return {};
  const std::string_view cell = cells.views[*target_];
  if (fields()[*target_].decimal == Decimal::comma && cell.find(',') != cell.npos) {
    store = cell;
    std::ranges::replace(store, ',', '.');
    if (plain_number(store)) return store;
  }
  return cell;
}

}  // namespace moot
