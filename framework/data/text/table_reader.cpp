#include "data/text/table_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/column_names.hpp"
#include "data/decimal_marks.hpp"
#include "data/limits.hpp"
#include "data/sparse_text.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {

namespace {

std::unique_ptr<Format> open_text(TextRecords& records, const ReadOptions& options,
                                  const Schema* trained) {
  std::unique_ptr<Format> format = open_json_lines(records, options, trained);
  if (!format) format = open_arff(records);
  if (!format && !options.separator) format = open_libsvm(records, options, trained);
  return format ? std::move(format) : open_delimited(records, options, trained);
}

/// False for cells that are plainly measurements or identifiers.
bool could_be_classes(const std::vector<Cell>& cells) {
  constexpr std::size_t few = 20;
  std::unordered_set<std::string> distinct;
  std::string store;
  for (const Cell& cell : cells) distinct.emplace(spelled(cell, store));
  return distinct.size() <= few || 2 * distinct.size() <= cells.size();
}

}  // namespace

TableReader::TableReader(const std::string& path, const ReadOptions& options, const Schema* trained,
                         bool patient, std::function<void()> on_wait)
    : records_(open_records(path, options, trained, std::move(on_wait))),
      options_(options),
      markers_(options.missing),
      declared_classes_(options.classes),
      for_model_(trained != nullptr) {
  open(options, trained, patient);
  if (!format_->named) name_by_position(options, trained);
  make_names_distinct();
  const FirstRows first = sample();
  find_decimal_marks(first);
  if (!target_ && !trained && options.target.empty()) find_usual_target(first);
  const auto add_empty_target = [&](std::string name) {
    while (find_name(name)) name += '_';
    format_ = with_empty_target(std::move(format_), name);
    set_target(format_->target);
  };
  if (!target_ && !trained && options.has_separate_labels && lacks_target(options.target, first))
    add_empty_target(options.target.empty() ? "class" : options.target);
  if (!target_) find_target(options.target, trained);
  if (!target_ && trained && options.has_separate_labels) add_empty_target(trained->target);
  apply(options);
  if (!trained) return;
  std::vector<std::string> markers = options.missing;
  std::ranges::copy(trained->missing_markers, std::back_inserter(markers));
  markers_ = MissingMarkers(std::move(markers));
  std::ranges::copy(trained->labels_like_missing, std::back_inserter(declared_classes_));
}

FirstRows TableReader::sample() const {
  constexpr std::size_t most_rows = 1000;
  constexpr std::size_t most_cells = 500'000;
  FirstRows sample;
  for (const Record& record :
       records_->ahead(std::min(most_rows, 2 + most_cells / (1 + fields().size())))) {
    try {
      if (split(record, sample.rows.emplace_back())) continue;
    } catch (const RowError&) {  // NOLINT(bugprone-empty-catch): reported in its turn
    }
    sample.rows.pop_back();
  }
  return sample;
}

void TableReader::find_decimal_marks(const FirstRows& sample) {
  std::vector<DecimalVote> votes(fields().size());
  for (const Cells& row : sample.rows) {
    for (std::size_t i = 0; i < votes.size(); ++i) {
      // Where a format declares numbers, it also says how they are written.
      if (fields()[i].kind == Field::Kind::open && !row.all[i].has_value())
        votes[i].add(row.all[i].text, format_->usual_decimal);
    }
  }
  const std::vector<Decimal> marks = decimal_marks(votes, format_->usual_decimal);
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (fields()[i].kind != Field::Kind::open) continue;
    const Decimal given = options_.decimal == ',' ? Decimal::comma : Decimal::point;
    format_->fields[i].form.decimal = options_.decimal ? given : marks[i];
  }
}

void TableReader::find_usual_target(const FirstRows& sample) {
  std::size_t& last = format_->target;
  if (format_->declares_target || fields().empty()) return;
  // pandas gives such a name to the empty column after a line's last comma.
  while (last > 1 && fields()[last].name.starts_with("Unnamed: ") &&
         2 * sample.column(last).size() < sample.rows.size())
    --last;
  if (is_target_name(fields()[last].name)) return;
  std::vector<std::size_t> candidates;
  for (std::size_t i = 0; i < fields().size(); ++i) {
    const bool has_other_role = std::ranges::count(options_.ignore, fields()[i].name) > 0 ||
                                fields()[i].name == options_.group;
    if ((i == last || is_target_name(fields()[i].name)) && fields()[i].used && !has_other_role &&
        could_be_classes(sample.column(i)))
      candidates.push_back(i);
  }
  if (candidates.size() == 1 && is_target_name(fields()[candidates[0]].name)) last = candidates[0];
  if (candidates.size() < 2) return;
  const std::string& first = fields()[candidates.front()].name;
  const std::string& other = fields()[candidates.back()].name;
  target_doubt_ =
      fmt::format("{}: the classes may be in column {} or in {}; pass {} or {}", records_->source(),
                  shown(first), shown(other), option("target", first), option("target", other));
}

void TableReader::require_sure_target() const {
  if (!target_doubt_.empty()) throw BadInput(printable(target_doubt_));
}

/// With no name given, the usual column is the target unless it holds fractions.
bool TableReader::lacks_target(const std::string& given, const FirstRows& sample) const {
  if (!given.empty()) return !find_name(given) && !plain_number(given);
  return std::ranges::any_of(sample.column(format_->target), [](const Cell& cell) {
    const std::optional<double> number = cell.has_value() ? cell.value : plain_number(cell.text);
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
  records_->skip_lines(options.skip.value_or(0));
  if (auto* typed = dynamic_cast<TypedRecords*>(records_.get())) {
    format_ = typed->table().columns.empty() ? open_sheet(*typed, options, trained)
                                             : open_declared(*typed);
    return;
  }
  auto& text = dynamic_cast<TextRecords&>(*records_);
  // Reading the first record refuses an overlong line before anything looks at it.
  Record first;
  if (!text.next(first)) fail("{}: there are no rows", text.source());
  text.rewind(first);
  for (text.gather(patient); !(format_ = open_text(text, options, trained));) text.read_more();
}

void TableReader::survey() {
  // A narrow table takes about as much memory as its file does, so it holds no surprise.
  constexpr std::size_t wide = 1000;
  constexpr std::size_t most_bytes = std::size_t{32} << 20;
  auto* text = dynamic_cast<TextRecords*>(records_.get());
  if (text == nullptr || fields().size() < wide) return;
  while (text->text_ahead().size() < most_bytes && text->read_more()) check_interrupt();
  if (!format_->reports_unlisted) widen(text->ahead(limits::cells / wide));
}

void TableReader::name_by_position(const ReadOptions& options, const Schema* trained) {
  std::vector<Field>& all = format_->fields;
  if (trained) {
    std::vector<std::string> known = trained->header;
    if (all.size() != known.size()) std::erase(known, trained->target);
    if (all.size() != known.size()) {
      fail("{}: {} columns and no header, but the model expects {}, or {} with the target ({})",
           records_->source(), all.size(), known.size(), trained->header.size(),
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
  warn(fmt::format("{}: some columns share a name; the later ones are now {}", records_->source(),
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
  for (Field& field : format_->fields) {
    field.form.date_order = options.date_order;
    // A cell such as 12:30 is no time there.
    if (is_sparse_name(field.name) && field.kind == Field::Kind::open)
      field.kind = Field::Kind::category;
  }
  each(options.text, force(Field::Kind::category, "text"));
  each(options.numbers, force(Field::Kind::number, "numbers"));
  each(options.dates, force(Field::Kind::date, "dates"));
  each(options.ignore, [&](Field& field) {
    if (target_ && &field == &fields()[*target_] && !for_model_) {
      fail("{}: column {} is the target, so {} cannot leave it out; name another with {}",
           records_->source(), shown(field.name), option("ignore"), option("target"));
    }
    field.used = false;
    field.ignored = true;
    field.reason = "left out by " + option("ignore");
  });
  // The columns of times and segments are read all the same, and left out afterwards.
  if (!for_model_)
    each(columns_read_anyway(options), [](Field& field) { field.used |= field.ignored; });
  if (!options.row_weight.empty()) find_weights(options.row_weight);
  if (options.group.empty() || (options.group == "none" && !find_name("none"))) return;
  group_ = find(options.group);
  if (group_ == target_) {
    fail("{}: column {} cannot be both the target and the group", records_->source(),
         shown(fields()[*group_].name));
  }
}

void TableReader::find_weights(const std::string& column) {
  if (for_model_ && !find_name(column) && !plain_number(column)) {
    return warn(fmt::format("{}: has no column {}, so each of its rows counts once",
                            records_->source(), shown(column)));
  }
  Field& field = format_->fields[weight_column_.emplace(find(column))];
  if (weight_column_ == target_) {
    fail("{}: column {} cannot be both the target and the weight", records_->source(),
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
    fail("{}: there is no column {}{}", records_->source(), shown(column),
         format_->named || for_model_ ? suggestion(column, names())
                                      : "; the file has no header, so give a number from 1");
  }
  std::size_t number = 0;
  std::from_chars(column.data(), column.data() + column.size(), number);
  if (number == 0 || number > fields().size()) {
    fail("{}: there is no column {}; they count from 1 to {}", records_->source(), column,
         fields().size());
  }
  return number - 1;
}

std::string TableReader::description() const {
  const auto* text = dynamic_cast<const TextRecords*>(records_.get());
  return format_->description + (text != nullptr ? "; " + text->storage() : "");
}

}  // namespace moot
