// The inside of a RowReader.
#pragma once

#include <zlib.h>

#include <cmath>

#include "core/base/fail.hpp"
#include "data/text/reader_position.hpp"
#include "data/text/table_reader.hpp"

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

inline std::uint64_t checksum(std::string_view text, std::uint64_t so_far) {
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(text.data()), text.size());
}

struct RowReader::State {
  struct Input {
    /// Only a late input may have none.
    std::optional<std::size_t> column;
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
    values[i] = NAN;
    texts[i] = nullptr;
    if (!input.column) return;
    const std::size_t column = *input.column;
    const std::string_view cell = cells.views[column];
    bool has_text = false;
    if (input.trained.type == ColumnType::number) {
      values[i] = table.number(cell, column, input.form, record.line);
      has_text = input.trained.needs_spellings && !std::isnan(values[i]);
      if (input.counts_words && std::isnan(values[i]) && !table.missing(cell, column))
        input.words.add(record.line, cell);
    } else {
      has_text =
          !table.missing(cell, column) || table.is_value_among(cell, input.trained.like_missing);
    }
    texts[i] = has_text ? input.text.assign(cell).c_str() : nullptr;
  }

  /// Puts an input at that place among those of all selections.
  void insert_input(std::size_t place, std::optional<std::size_t> column,
                    const Schema::Input& trained) {
    const CellForm form = column ? table.form_for(*column, trained) : CellForm();
    const bool counts_words =
        column && form.words_are_missing && !table.fields()[*column].form.words_are_missing;
    inputs.insert(inputs.begin() + place, {column, trained, form, counts_words});
    values.push_back(NAN);
    texts.push_back(nullptr);
  }

  void read_inputs() {
    no_inputs = true;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      read_input(i);
      no_inputs = no_inputs && std::isnan(values[i]) && !texts[i];
    }
    // A row that only brings a late label has no weight of its own.
    row_weight = no_inputs ? 1 : table.row_weight(cells, record.line);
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

  TableReader table;
  ReaderPosition read{.digest_from = UINT64_MAX};
  /// The inputs of all selections, one after another.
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

}  // namespace moot
