#include "moot/host/row_reader.hpp"

#include <algorithm>

#include "data/text/row_reader_state.hpp"
#include "data/text/stream_reading.hpp"
#include "moot/host/binding.hpp"

namespace moot {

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
  const FirstRows sample = table.sample();
  for (std::size_t i = 0; i < places.size(); ++i)
    state_->insert_input(state_->inputs.size(), places[i], schema.inputs[i], sample);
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
    // Comments and repeated headers are no rows either, but nobody expects answers for those.
    const std::string_view text = trimmed(state.record.text);
    if (!std::ranges::all_of(state.cells.all, &Cell::empty) || text.starts_with('#') ||
        text.starts_with('%'))
      continue;
    // A blank line is a row only if it has a cell for each column.
    if (text.empty() && !state.record.batch && state.cells.all.size() < columns()) continue;
    if (state.keeps_empty_rows) {
      state.cells.all.resize(columns());
      break;
    }
    state.empty_rows.add(state.record.line);
  }
  state.read_row();
  return true;
}

Rows RowReader::row(std::size_t selection) const {
  const std::size_t start = state_->selection_starts.at(selection);
  return {1, state_->values.data() + start, state_->texts.data() + start};
}

bool RowReader::no_inputs() const { return state_->no_inputs; }

std::string_view RowReader::label() const { return state_->label; }

double RowReader::row_weight() const { return state_->row_weight; }

std::string_view RowReader::cell(std::size_t column) const {
  const Cell& cell = state_->cells.all[column];
  return cell.has_value() ? spelled(cell, state_->spelled_cells.emplace_back()) : cell.text;
}

std::string RowReader::place() const { return state_->table.records().place(state_->record.line); }

}  // namespace moot
