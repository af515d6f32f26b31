#include "moot/host/row_reader.hpp"

#include <algorithm>

#include "data/text/row_reader_state.hpp"
#include "data/text/stream_reading.hpp"
#include "moot/host/binding.hpp"

namespace moot {

static bool is_comment(std::string_view record) {
  return trimmed(record).starts_with('#') || trimmed(record).starts_with('%');
}

RowReader::RowReader(const std::string& path, const ReadOptions& options, const Schema* trained,
                     std::function<void()> on_wait)
    : state_(std::make_unique<State>(path, options, trained, std::move(on_wait))) {}

RowReader::~RowReader() = default;

Dataset RowReader::take(std::size_t rows, const std::function<void(const RowError&)>& on_bad_row,
                        std::optional<std::size_t> id_column) {
  return StreamReading(*this).take(rows, on_bad_row, {id_column});
}

std::size_t RowReader::select(const Schema& schema) {
  const TableReader& table = state_->table;
  const auto places = match_columns(schema, table.names(), table.records().source());
  state_->selection_starts.push_back(state_->inputs.size());
  for (std::size_t i = 0; i < places.size(); ++i)
    state_->insert_input(state_->inputs.size(), places[i], schema.inputs[i]);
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
  TableReader& table = state.table;
  for (;;) {
    if (!state.next_record()) {
      state.warn_of_what_was_passed_over();
      return false;
    }
    if (table.split(state.record, state.cells)) break;
    if (!is_comment(state.record.text)) state.empty_rows.add(state.record.line);
  }
  state.label = table.label(state.cells, state.respelled_label);
  state.read_inputs();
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

}  // namespace moot
