// Records come in batches. Threads parse a batch by runs of rows, then append it by columns, so
// beyond the table itself memory holds one batch, and the result never depends on the threads.
#include "data/text/collect.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "data/cell_counts.hpp"
#include "data/column_choices.hpp"
#include "data/labels.hpp"
#include "data/leaks.hpp"
#include "data/limits.hpp"
#include "data/rows.hpp"
#include "data/splitting/entities.hpp"
#include "data/text/column_builder.hpp"
#include "data/text/table_size.hpp"
#include "data/text_columns.hpp"

namespace moot {
namespace {

constexpr std::size_t batch_bytes = std::size_t{4} << 20;
constexpr std::size_t batch_cells = std::size_t{1} << 19;
constexpr std::size_t typing_cells = std::size_t{1} << 15;

class Collector {
 public:
  Collector(TableReader& table, std::size_t rows,
            const std::function<void(const RowError&)>& on_bad_row)
      : table_(table), rows_wanted_(rows), on_bad_row_(on_bad_row), target_(*table.target()) {
    const auto* typed = dynamic_cast<const TypedRecords*>(&table.records());
    is_by_columns_ = typed != nullptr && !typed->table().columns.empty();
  }

  [[nodiscard]] bool is_by_columns() const { return is_by_columns_; }

  void read(std::size_t rows) {
    Records& records = table_.records();
    // A continuous target is refused without reading on. Spellings can make several levels a class.
    while (rows_ + unlabelled_ < rows && target_levels() <= 10 * limits::classes) {
      const std::size_t most = std::max<std::size_t>(batch_cells / table_.fields().size(), 16);
      const auto batch = records.next(std::min(most, rows - rows_ - unlabelled_), batch_bytes);
      if (batch.empty()) break;
      add_columns(batch);
      std::vector<ParsedRun> runs = parse_batch(table_, batch, modes_, on_bad_row_ != nullptr);
      if (std::ranges::any_of(runs, &ParsedRun::has_unlisted)) {
        table_.widen(batch);
        add_columns(batch);
        runs = parse_batch(table_, batch, modes_, on_bad_row_ != nullptr);
      }
      append(runs);
    }
    add_columns({});
  }

  /// Reads a whole table that declares its columns, each by itself.
  void read_typed(TypedRecords& records) {
    add_columns(records.ahead(1 + typing_cells / table_.fields().size()));
    while (target_levels() <= 10 * limits::classes) {
      const std::shared_ptr<const TypedBatch> batch = records.next_batch();
      if (!batch) break;
      refuse_large_table(table_, rows_ + batch->rows);
      const RowNumbers rows = labelled_rows(*batch);
      parallel_chunks(columns_.size(), 1 + typing_cells / batch->rows,
                      [&](std::size_t first, std::size_t count) {
                        for (std::size_t i = first; i < first + count; ++i)
                          columns_[i].append(table_, *batch, i, rows);
                      });
      rows_ += rows.size();
      for (std::size_t i = 0; table_.weight_column() && i < rows.size(); ++i) {
        row_weights_.push_back(
            table_.weight_in(batch->cell(rows[i], *table_.weight_column()), batch->line(rows[i])));
      }
    }
  }

  void read_joined(std::size_t rows, const StreamStart& start) {
    const JoinedRows joined(table_, rows, start);
    table_.widen(joined.records());
    add_columns(joined.records());
    append(parse_batch(table_, joined.records(), modes_, on_bad_row_ != nullptr));
  }

  /// Types the columns by the next row, which stays unread.
  void peek() {
    const std::vector<Record> first = table_.records().next(1, batch_bytes);
    add_columns(first);
    if (!first.empty()) table_.records().rewind(first[0]);
  }

  Dataset finish(bool whole_file, bool adapts) {
    Dataset data{.source = table_.records().source(),
                 .target = table_.fields()[target_].name,
                 .target_position = target_,
                 .unlabelled = unlabelled_,
                 .format = table_.description(),
                 .missing_markers = table_.markers(),
                 .positive = table_.options().positive,
                 .unlabelled_after = std::move(unlabelled_after_)};
    finish_labels(data);
    if (std::ranges::count(row_weights_, 1.0) < std::ssize(row_weights_))
      data.weights = std::move(row_weights_);
    if (whole_file && unlabelled_ > 0 && rows_ > 0) warn_of_unlabelled_rows(data);
    std::vector<std::string> keep;
    std::vector<Column> derived;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (i == target_) continue;
      const Field& field = table_.fields()[i];
      data.columns.push_back(i == table_.group() ? finish_groups(data) : finish_column(i, derived));
      // The start of a stream cannot show that a column will stay empty.
      if (field.kind == Field::Kind::category || field.form.words_are_missing ||
          (!whole_file && data.columns.back().missing == rows_)) {
        keep.push_back(field.name);
      }
    }
    if (const auto late = table_.format().first_feature; late && target_ == 0) {
      const auto column = data.columns.begin() + (*late - 1);
      std::rotate(data.columns.begin(), column, column + 1);
    }
    add_derived(data, std::move(derived));
    // Among the first few rows of a stream, most labels may well differ.
    if (table_.fields()[target_].kind != Field::Kind::category && (whole_file || rows_ >= 200)) {
      refuse_continuous_target(data);
    }
    refuse_too_many_classes(data);
    warn_of_respellings(data.source, data.target, data.classes, "classes");
    if (adapts && std::isnan(table_.format().unlisted_cell)) drop_keys_to_come(data);
    if (adapts) std::ranges::copy(growing_columns(data), std::back_inserter(keep));
    // No advice on features applies to the column of times.
    if (const std::string& time = table_.options().time; !time.empty())
      keep.push_back(table_.fields()[table_.find(time)].name);
    if (rows_ > 0) choose_columns(data, keep);
    if (whole_file) warn_of_leaks(data);
    return data;
  }

 private:
  [[nodiscard]] std::size_t target_levels() const {
    return columns_.empty() ? 0 : columns_[target_].levels();
  }

  /// Lists the rows of a batch that have a label, and counts the others.
  RowNumbers labelled_rows(const TypedBatch& batch) {
    const Column& labels = batch.columns[target_];
    std::vector<bool> is_missing;
    is_missing.reserve(labels.levels.size());
    for (const std::string_view level : labels.levels)
      is_missing.push_back(table_.missing(Cell(Cell::Type::string, level), target_));
    RowNumbers rows;
    for (std::uint32_t r = 0; r < batch.rows; ++r) {
      const double value = labels.values[r];
      if (!std::isnan(value) &&
          !(labels.levels.empty() ? table_.missing(batch.cell(r, target_), target_)
                                  : is_missing[static_cast<std::size_t>(value)])) {
        rows.push_back(r);
        continue;
      }
      unlabelled_after_.push_back(rows_ + rows.size());
      if (missing_label_.empty()) missing_label_ = batch.cell(r, target_).text;
    }
    unlabelled_ = unlabelled_after_.size();
    return rows;
  }

  [[nodiscard]] std::vector<CellCounts> count_cells(std::span<const Record> batch) const {
    const std::vector<Field>& fields = table_.fields();
    std::vector<CellCounts> counts(fields.size());
    Cells cells;
    for (const Record& record : batch) {
      try {
        if (!table_.split(record, cells)) continue;
      } catch (const RowError&) {
        continue;  // It is reported in its turn, when the batch is parsed.
      }
      if (batch.size() > 1 && record.late_label.empty() &&
          table_.missing(cells.all[target_], target_))
        continue;
      for (std::size_t i = 0; i < fields.size(); ++i) {
        if (fields[i].kind != Field::Kind::number && !table_.missing(cells.all[i], i))
          counts[i].add(cells.all[i], fields[i].form.decimal);
      }
    }
    return counts;
  }

  /// False if the type needs a look at the whole column, or if its spellings are wanted.
  [[nodiscard]] bool are_plain_numbers(const CellCounts& counts) const {
    return counts.holds_numbers() && !counts.has_long_codes() &&
           !(counts.has_padded_codes() && table_.format().keeps_padded_codes) &&
           !(table_.options().spellings && rows_wanted_ > 0);
  }

  /// The first batch decides which columns are parsed as numbers straight away. A table that will
  /// pass a limit is refused as soon as its width and its expected length show that.
  void add_columns(std::span<const Record> batch) {
    if (!table_.format().reports_unlisted || columns_.empty()) table_.widen(batch);
    const std::vector<Field>& fields = table_.fields();
    const bool is_wider = columns_.size() < fields.size();
    if (is_wider) expected_rows_ = std::min(rows_wanted_, table_.records().expected_count());
    refuse_vast_sparse_table(table_, batch, std::max(expected_rows_, rows_ + batch.size()));
    refuse_large_table(table_, rows_ + batch.size());
    // The estimate may be a little high, and the count above will tell in the end.
    if (expected_rows_ * fields.size() > limits::cells + limits::cells / 20)
      refuse_large_table(table_, expected_rows_, "about ");
    if (!is_wider) return;
    const std::vector<CellCounts> counts = count_cells(columns_.empty() ? batch : batch.first(0));
    for (std::size_t i = columns_.size(); i < fields.size(); ++i) {
      modes_.push_back(mode_for(i, counts[i]));
      ColumnBuilder& column =
          columns_.emplace_back(modes_.back(), rows_, table_.format().unlisted_cell);
      if (counts[i].words() > 0) column.note_words();
      // Growing by doubling would copy every column, and leave holes in memory.
      if (rows_wanted_ == all_rows)
        column.reserve(
            std::min(expected_rows_ + expected_rows_ / 16, limits::cells / fields.size()));
    }
  }

  Parsing mode_for(std::size_t index, const CellCounts& counts) {
    const Field& field = table_.fields()[index];
    if (index == target_ || index == table_.group() || may_group_rows(index)) return Parsing::texts;
    if (!field.used) return Parsing::skipped;
    if (field.kind != Field::Kind::open)
      return field.kind == Field::Kind::number ? Parsing::numbers : Parsing::texts;
    CellForm form = field.form;
    // A workbook may go on with dates that were typed as text, in an order that all must tell.
    form.is_date = counts.holds_stored_dates() && counts.numbers() == 0 && is_by_columns_;
    if (!form.is_date && !are_plain_numbers(counts)) return Parsing::texts;
    form.notation = counts.notation();
    form.has_words = counts.has_capped_values();
    table_.set_form(index, form);
    counts.warn_of_mixed_units(table_.records().source(), field.name);
    return Parsing::numbers;
  }

  void append(const std::vector<ParsedRun>& runs) {
    for (const ParsedRun& run : runs) {
      for (const RowError& error : run.errors) on_bad_row_(error);
      for (const std::uint32_t before : run.unlabelled_after)
        unlabelled_after_.push_back(rows_ + before);
      rows_ += run.lines.size();
      unlabelled_ = unlabelled_after_.size();
      if (missing_label_.empty()) missing_label_ = run.missing_label;
      row_weights_.insert(row_weights_.end(), run.row_weights.begin(), run.row_weights.end());
    }
    // Eight doubles share a cache line.
    parallel_chunks(columns_.size(), 8, [&](std::size_t first, std::size_t count) {
      for (const ParsedRun& run : runs) {
        for (std::size_t i = first; i < first + count; ++i) columns_[i].append(run, i);
      }
    });
  }

  /// The format knows of keys from lines that it has read ahead. A stream that adapts takes each
  /// when it comes, so that its answers do not depend on how far that was.
  void drop_keys_to_come(Dataset& data) const {
    const auto is_to_come = [&](const Column& column) {
      return column.used && rows_ > 0 && column.missing == rows_;
    };
    data.target_position -= std::count_if(data.columns.begin(),
                                          data.columns.begin() + data.target_position, is_to_come);
    std::erase_if(data.columns, is_to_come);
  }

  void finish_labels(Dataset& data) {
    const Column column = columns_[target_].release();
    const Field& field = table_.fields()[target_];
    // A typed table spells each number in one way, so any other spelling was a string.
    const bool is_declared = field.kind == Field::Kind::category ||
                             dynamic_cast<const TypedRecords*>(&table_.records()) != nullptr;
    data.label_type = field.holds_strings || share_a_value(table_.options().classes)
                          ? LabelType::text
                          : label_type_of(column.levels, is_declared);
    data.classes = sorted_classes(column.levels, data.label_type);
    data.labels.resize(rows_);
    if (data.classes.size() > limits::classes) return;  // To be refused.
    std::vector<std::int32_t> class_of;
    class_of.reserve(column.levels.size());
    for (const std::string& level : column.levels)
      class_of.push_back(find_class(data.classes, level));
    for (std::size_t row = 0; row < rows_; ++row) {
      data.labels[row] = class_of[static_cast<std::size_t>(column.values[row])];
    }
  }

  void warn_of_unlabelled_rows(const Dataset& data) const {
    const bool could_be_class = std::ranges::any_of(missing_label_, is_letter) &&
                                std::ranges::count(table_.markers(), missing_label_) == 0;
    warn(fmt::format("{}: skipped {} row{} with no label in {}{}", data.source, unlabelled_,
                     unlabelled_ == 1 ? "" : "s", shown(data.target),
                     could_be_class
                         ? fmt::format("; if {} is a class, pass {}", shown(missing_label_),
                                       option("classes", missing_label_))
                         : ""));
  }

  Column finish_groups(Dataset& data) {
    const Column column = columns_[*table_.group()].release();
    data.groups.assign(column.values.begin(), column.values.end());
    return {.name = table_.fields()[*table_.group()].name,
            .type = ColumnType::text,
            .levels = column.levels,
            .used = false,
            .reason = fmt::format("it names {} groups of rows", column.levels.size())};
  }

  /// A column such as "patient_id" is no feature once it is ignored, but may still tell which rows
  /// belong together.
  [[nodiscard]] bool may_group_rows(std::size_t index) const {
    const Field& field = table_.fields()[index];
    return rows_wanted_ == all_rows && field.ignored && !field.used &&
           table_.options().group.empty() && could_name_entities(field.name);
  }

  Column finish_column(std::size_t index, std::vector<Column>& derived) {
    if (may_group_rows(index)) {
      Column column = columns_[index].release();
      column.name = table_.fields()[index].name;
      column.type = ColumnType::text;
      column.used = false;
      column.reason = table_.fields()[index].reason;
      return column;
    }
    Column column = columns_[index].finish(table_, index, derived);
    if (!column.used && !table_.fields()[index].ignored) {
      warn(fmt::format("{}: column {} is left out: {}", table_.records().source(),
                       shown(column.name), column.reason));
    }
    return column;
  }

  TableReader& table_;
  std::size_t rows_wanted_;
  const std::function<void(const RowError&)>& on_bad_row_;
  std::size_t target_;
  /// True if the file stores whole columns, each of one type.
  bool is_by_columns_ = false;
  std::size_t expected_rows_ = 0;
  std::vector<Parsing> modes_;
  std::vector<ColumnBuilder> columns_;
  std::size_t rows_ = 0;
  std::size_t unlabelled_ = 0;
  std::vector<std::uint32_t> unlabelled_after_;
  std::string missing_label_;
  std::vector<double> row_weights_;
};

}  // namespace

Dataset collect(TableReader& table, std::size_t rows,
                const std::function<void(const RowError&)>& on_bad_row, const StreamStart& start) {
  if (!table.target()) {
    fail("{}: the target column is absent; name it with {}", table.records().source(),
         option("target"));
  }
  table.require_sure_target();
  if (rows == all_rows) table.survey();
  Collector collector(table, rows, on_bad_row);
  if (rows == 0) {
    collector.peek();
  } else if (rows == all_rows && collector.is_by_columns() && table.records().line() == 1) {
    collector.read_typed(dynamic_cast<TypedRecords&>(table.records()));
  } else {
    if (start.id_column || start.next_record) collector.read_joined(rows, start);
    collector.read(rows);
  }
  return collector.finish(rows == all_rows, start.adapts);
}

}  // namespace moot
