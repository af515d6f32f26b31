#include "moot/host/row_reader.hpp"

#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "base/current_call.hpp"
#include "base/fail.hpp"
#include "data/text/collect.hpp"
#include "data/text/reader_position.hpp"
#include "moot/host/binding.hpp"

namespace moot {

/// How often something happened, and the first case.
struct Occurrences {
  std::size_t count = 0;
  std::size_t first_line = 0;
  std::string first_cell;

  void add(std::size_t line, std::string_view cell = {}) {
    if (count++ > 0) return;
    first_line = line;
    first_cell = cell;
  }
};

static bool is_comment(std::string_view record) {
  return trimmed(record).starts_with('#') || trimmed(record).starts_with('%');
}

static std::uint64_t checksum(std::string_view text, std::uint64_t so_far) {
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(text.data()), text.size());
}

struct RowReader::State {
  struct Input {
    std::size_t column;
    Schema::Input trained;
    CellForm form;
    /// True if words are missing cells only because they were in training.
    bool counts_words;
    Occurrences words;
    /// The current cell as a text, ended by a zero byte.
    std::string text;
  };

  State(const std::string& path, const ReadOptions& options, const Schema* trained,
        std::function<void()> on_wait)
      : table(path, options, trained, false, std::move(on_wait)) {}

  void read_input(std::size_t i) {
    Input& input = inputs[i];
    const std::string_view cell = cells.views[input.column];
    bool has_text = false;
    if (input.trained.type == ColumnType::number) {
      values[i] = table.number(cell, input.column, input.form, record.line);
      has_text = input.trained.needs_spellings && !std::isnan(values[i]);
      if (input.counts_words && std::isnan(values[i]) && !table.missing(cell, input.column))
        input.words.add(record.line, cell);
    } else {
      has_text = !table.missing(cell, input.column) ||
                 table.is_value_among(cell, input.trained.like_missing);
    }
    texts[i] = has_text ? input.text.assign(cell).c_str() : nullptr;
  }

  void warn_of_what_was_passed_over() {
    const Records& records = table.records();
    if (const Occurrences rows = std::exchange(empty_rows, {}); rows.count > 0 && !inputs.empty()) {
      warn(fmt::format("{}: this row has no values and is passed over{}",
                       records.place(rows.first_line),
                       rows.count > 1 ? fmt::format(", as are {} more", rows.count - 1) : ""));
    }
    for (Input& input : inputs) {
      const Occurrences words = std::exchange(input.words, {});
      if (words.count == 0) continue;
      warn(fmt::format(
          "{}: {} in column {} is read as missing, as words were in training ({} in all)",
          records.place(words.first_line), shown(words.first_cell), shown(input.trained.name),
          words.count));
    }
  }

  /// Moves to the next record, and adds it to the digest if that is kept.
  bool next_record() {
    if (!table.records().next(record)) return false;
    if (read.first_record == 0) read.first_record = checksum(record.text, 1);
    if (record.line >= read.digest_from) read.digest = checksum(record.text, read.digest);
    read.line = table.records().line();
    return true;
  }

  Table table;
  ReaderPosition read{.digest_from = UINT64_MAX};
  /// Those of all selections, one after another.
  std::vector<Input> inputs;
  std::vector<std::size_t> selection_starts;
  Occurrences empty_rows;

  Record record;
  Cells cells;
  std::vector<double> values;
  std::vector<const char*> texts;
  std::string_view label;
  std::string respelled_label;
  double row_weight = 1;
  bool no_inputs = true;
};

RowReader::RowReader(const std::string& path, const ReadOptions& options, const Schema* trained,
                     std::function<void()> on_wait)
    : state_(std::make_unique<State>(path, options, trained, std::move(on_wait))) {}

RowReader::~RowReader() = default;

Dataset RowReader::take(std::size_t rows, const std::function<void(const RowError&)>& on_bad_row,
                        std::optional<std::size_t> id_column) {
  Dataset data = collect(state_->table, rows, on_bad_row, id_column);
  if (rows > 0) state_->read.line = state_->table.records().line();
  return data;
}

std::size_t RowReader::select(const Schema& schema) {
  const Table& table = state_->table;
  const auto places = match_columns(schema, table.names(), table.records().source());
  state_->selection_starts.push_back(state_->inputs.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const CellForm form = table.form_for(*places[i], schema.inputs[i]);
    state_->inputs.push_back(
        {*places[i], schema.inputs[i], form,
         form.words_are_missing && !table.fields()[*places[i]].form.words_are_missing});
  }
  state_->values.assign(state_->inputs.size(), NAN);
  state_->texts.assign(state_->inputs.size(), nullptr);
  return state_->selection_starts.size() - 1;
}

std::size_t RowReader::columns() const { return state_->table.fields().size(); }

std::size_t RowReader::find(const std::string& column) const { return state_->table.find(column); }

const std::string& RowReader::name(std::size_t column) const {
  return state_->table.fields()[column].name;
}

bool RowReader::has_target() const { return state_->table.target().has_value(); }

bool RowReader::next() {
  State& state = *state_;
  Table& table = state.table;
  for (;;) {
    if (!state.next_record()) {
      state.warn_of_what_was_passed_over();
      return false;
    }
    if (table.split(state.record, state.cells)) break;
    if (!is_comment(state.record.text)) state.empty_rows.add(state.record.line);
  }
  state.label = table.label(state.cells, state.respelled_label);
  state.no_inputs = true;
  for (std::size_t i = 0; i < state.inputs.size(); ++i) {
    state.read_input(i);
    state.no_inputs = state.no_inputs && std::isnan(state.values[i]) && !state.texts[i];
  }
  // A row that only brings a late label has no weight of its own.
  state.row_weight = state.no_inputs ? 1 : table.row_weight(state.cells, state.record.line);
  return true;
}

Rows RowReader::row(std::size_t selection) const {
  const std::size_t start = state_->selection_starts.at(selection);
  return {1, state_->values.data() + start, state_->texts.data() + start};
}

bool RowReader::no_inputs() const { return state_->no_inputs; }

std::string_view RowReader::label() const { return state_->label; }

double RowReader::row_weight() const { return state_->row_weight; }

std::string_view RowReader::cell(std::size_t column) const { return state_->cells.views[column]; }

std::string RowReader::place() const { return state_->table.records().place(state_->record.line); }

void PositionKeeper::look_at_first_row() {
  RowReader::State& state = *reader_.state_;
  if (Record first; state.read.first_record == 0 && state.table.records().next(first)) {
    state.read.first_record = checksum(first.text, 1);
    state.table.records().rewind(first);
  }
}

bool PositionKeeper::starts_as(const ReaderPosition& earlier) {
  if (earlier.first_record == 0) return false;
  look_at_first_row();
  return earlier.first_record == reader_.state_->read.first_record;
}

void PositionKeeper::start_digest() {
  reader_.state_->read.digest_from = reader_.state_->table.records().line();
  mark();
}

bool PositionKeeper::skip_to(const ReaderPosition& earlier) {
  RowReader::State& state = *reader_.state_;
  state.read.digest_from = earlier.digest_from;
  while (state.read.line < earlier.line && state.next_record()) check_interrupt();
  mark();
  return marked_.line == earlier.line && marked_.digest == earlier.digest;
}

void PositionKeeper::mark() { marked_ = reader_.state_->read; }

}  // namespace moot
