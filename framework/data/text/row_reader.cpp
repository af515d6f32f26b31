#include "moot/host/row_reader.hpp"

#include <cmath>

#include "data/text/collect.hpp"
#include "moot/host/binding.hpp"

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
  /// Those of all selections, one after another.
  std::vector<Input> inputs;
  std::vector<std::size_t> selection_starts;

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

std::size_t RowReader::select(const Schema& schema) {
  const Table& table = state_->table;
  const auto places = match_columns(schema, table.names(), table.records().source());
  state_->selection_starts.push_back(state_->inputs.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    state_->inputs.push_back({*places[i], schema.inputs[i].type});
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

Rows RowReader::row(std::size_t selection) const {
  const std::size_t start = state_->selection_starts.at(selection);
  return {1, state_->values.data() + start, state_->texts.data() + start};
}

bool RowReader::no_inputs() const { return state_->no_inputs; }

std::string_view RowReader::label() const { return state_->label; }

std::string_view RowReader::cell(std::size_t column) const { return state_->cells.views[column]; }

std::string RowReader::place() const { return state_->table.records().place(state_->record.line); }

}  // namespace moot
