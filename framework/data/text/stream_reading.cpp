#include "data/text/stream_reading.hpp"

#include "data/text/collect.hpp"
#include "data/text/row_reader_state.hpp"

namespace moot {

void StreamReading::keep_empty_rows() {
  state_.keeps_empty_rows = true;
  state_.table.records().keeps_blank_lines = true;
}

Dataset StreamReading::take(std::size_t rows,
                            const std::function<void(const RowError&)>& on_bad_row,
                            const StreamStart& start) {
  Dataset data = collect(state_.table, rows, on_bad_row, start);
  if (rows > 0) state_.read.line = state_.table.records().line();
  return data;
}

bool StreamReading::next_record(Record& record) {
  const bool has_record = state_.next_record();
  record = state_.record;
  return has_record;
}

std::string StreamReading::text_of(const Record& record) const {
  std::string store;
  return std::string(state_.table.records().text_of(record, store));
}

std::vector<std::string> StreamReading::names() const { return state_.table.names(); }

bool StreamReading::next_starts_with(std::string_view text) const {
  const std::vector<Record> next = state_.table.records().ahead(1);
  return !next.empty() && next[0].text.starts_with(text);
}

const Record& StreamReading::record() const { return state_.record; }

bool StreamReading::read_text(std::string_view text) {
  state_.record = {text};
  if (!state_.table.split(state_.record, state_.cells)) return false;
  state_.read_row();
  return true;
}

std::vector<NamedCell> StreamReading::cells() const {
  return named_cells(state_.table, state_.cells);
}

bool StreamReading::ends_with_label() const {
  return state_.table.target() == state_.cells.all.size() - 1 &&
         !trimmed(state_.record.text).starts_with('{');
}

std::string StreamReading::label_in(std::string_view text) const {
  std::string store;
  return std::string(state_.table.label_in(text, store));
}

std::vector<std::string> StreamReading::new_columns(std::size_t selection, const Schema& schema) {
  TableReader& table = state_.table;
  if (state_.cells.has_unlisted) {
    table.widen({&state_.record, 1});
    table.split(state_.record, state_.cells);
    state_.label = table.label(state_.cells, state_.respelled_label);
  }
  unknown_.resize(state_.selection_starts.size());
  Unknown& unknown = unknown_[selection];
  const std::vector<Field>& fields = table.fields();
  for (std::size_t& c = unknown.among; c < fields.size(); ++c) {
    const std::size_t first = state_.selection_starts[selection];
    const auto own = std::span(state_.inputs).subspan(first, schema.inputs.size());
    const auto late = std::ranges::find_if(own, [&](const auto& input) {
      return !input.column && input.reader.input().name == fields[c].name;
    });
    if (late != own.end()) {
      late->column = c;
      state_.read_inputs();
    }
    if (fields[c].used && c != table.target() &&
        std::ranges::count(own, c, &RowReader::State::Input::column) == 0 &&
        std::ranges::count(schema.header, fields[c].name) == 0) {
      unknown.columns.push_back(c);
    }
  }
  std::vector<std::string> names;
  for (const std::size_t c : unknown.columns) {
    if (!table.missing(state_.cells.all[c], c)) names.push_back(fields[c].name);
  }
  std::ranges::sort(names);
  return names;
}

void StreamReading::select_new(std::size_t selection, const Schema::Input& input) {
  std::vector<std::size_t>& starts = state_.selection_starts;
  const std::size_t column = state_.table.find(input.name);
  state_.insert_input(selection + 1 < starts.size() ? starts[selection + 1] : state_.inputs.size(),
                      column, input, {});
  for (std::size_t s = selection + 1; s < starts.size(); ++s) ++starts[s];
  std::erase(unknown_[selection].columns, column);
  state_.read_inputs();
}

}  // namespace moot
