#include "data/text/row_reader.hpp"

#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "data/text/collect.hpp"

namespace moot {

struct RowReader::State {
  struct Input {
    std::size_t column;
    ColumnType type;
    /// The current cell of a text column, ended by a zero byte.
    std::string text;
  };

  State(const std::string& path, const ReadOptions& options, const Schema* trained,
        std::function<void()> on_wait)
      : table(path, options, trained, false, std::move(on_wait)) {}

  Table table;
  std::vector<Input> inputs;

  Record record;
  Cells cells;
  std::vector<double> values;
  std::vector<const char*> texts;
  std::string_view label;
  std::string respelled_label;
  bool no_inputs = true;
};

RowReader::RowReader(const std::string& path, const ReadOptions& options, const Schema* trained,
                     std::function<void()> on_wait)
    : state_(std::make_unique<State>(path, options, trained, std::move(on_wait))) {}

RowReader::~RowReader() = default;

Dataset RowReader::take(std::size_t rows, const std::function<void(const RowError&)>& on_bad_row,
                        std::optional<std::size_t> id_column) {
  return collect(state_->table, rows, on_bad_row, id_column);
}

void RowReader::select(const Schema& schema) {
  const Table& table = state_->table;
  std::unordered_map<std::string_view, std::size_t> exact;
  for (std::size_t i = 0; i < table.fields().size(); ++i) exact[table.fields()[i].name] = i;
  const std::unordered_set<std::string_view> known(schema.header.begin(), schema.header.end());

  std::vector<State::Input> inputs;
  std::vector<std::string> absent;
  std::unordered_set<std::size_t> taken;
  for (const Schema::Input& input : schema.inputs) {
    const auto found = exact.find(input.name);
    std::optional<std::size_t> column;
    if (found != exact.end()) {
      column = found->second;
    } else if (absent.size() < 100) {
      // "Age" can stand for "age", unless the training file had both.
      column = table.find_name(input.name);
      if (column && (known.contains(name(*column)) || !taken.insert(*column).second))
        column.reset();
    }
    if (column) {
      inputs.push_back({*column, input.type});
    } else {
      absent.push_back(shown(input.name));
    }
  }
  if (!absent.empty()) {
    fail("{}: the model needs the column{} {}, missing here; the file has {}",
         table.records().source(), absent.size() == 1 ? "" : "s", listed(absent, 50),
         listed(table.names()));
  }
  state_->values.assign(inputs.size(), NAN);
  state_->texts.assign(inputs.size(), nullptr);
  state_->inputs = std::move(inputs);
}

std::size_t RowReader::find(const std::string& column) const { return state_->table.find(column); }

const std::string& RowReader::name(std::size_t column) const {
  return state_->table.fields()[column].name;
}

bool RowReader::has_target() const { return state_->table.target().has_value(); }

bool RowReader::next() {
  State& state = *state_;
  Table& table = state.table;
  do {
    if (!table.records().next(state.record)) return false;
  } while (!table.split(state.record, state.cells));

  state.label = table.label(state.cells, state.respelled_label);
  state.no_inputs = true;
  for (std::size_t i = 0; i < state.inputs.size(); ++i) {
    State::Input& input = state.inputs[i];
    const std::string_view text = state.cells.views[input.column];
    if (input.type == ColumnType::number) {
      state.values[i] = table.number(text, input.column, state.record.line);
    } else {
      state.texts[i] =
          table.missing(text, input.column) ? nullptr : input.text.assign(text).c_str();
    }
    state.no_inputs = state.no_inputs && std::isnan(state.values[i]) && !state.texts[i];
  }
  return true;
}

Rows RowReader::row() const { return {1, state_->values.data(), state_->texts.data()}; }

bool RowReader::no_inputs() const { return state_->no_inputs; }

std::string_view RowReader::label() const { return state_->label; }

std::string_view RowReader::cell(std::size_t column) const { return state_->cells.views[column]; }

std::string RowReader::place() const { return state_->table.records().place(state_->record.line); }

}  // namespace moot
