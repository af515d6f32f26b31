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

struct RowReader::State {
  struct Input {
    /// Only a late input may have none.
    std::optional<std::size_t> column;
    InputReader reader;
    Occurrences words;
  };

  State(const std::string& path, const ReadOptions& options, const Schema* trained,
        std::function<void()> on_wait)
      : table(path, options, trained, false, std::move(on_wait)) {}

  /// Puts an input at that place among those of all selections.
  void insert_input(std::size_t place, std::optional<std::size_t> column,
                    const Schema::Input& trained, const FirstRows& sample) {
    inputs.insert(inputs.begin() + place,
                  {column, column ? table.reader_for(*column, trained, sample)
                                  : InputReader(trained, MissingMarkers(table.markers()))});
    values.push_back(NAN);
    texts.push_back(nullptr);
  }

  void read_inputs() {
    no_inputs = true;
    try {
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        Input& input = inputs[i];
        const BoundCell cell =
            input.column ? input.reader.read(cells.all[*input.column]) : BoundCell();
        if (input.reader.stray_words() > input.words.count)
          input.words.add(record.line, cells.all[*input.column].text);
        values[i] = cell.value;
        texts[i] = cell.text;
        no_inputs = no_inputs && cell.is_missing();
      }
    } catch (const BadInput& problem) {
      throw RowError(fmt::format("{}: {}", table.records().place(record.line), problem.what()));
    }
    // A row that only brings a late label has no weight of its own.
    row_weight = no_inputs ? 1 : table.row_weight(cells, record.line);
  }

  /// Reads the record that has just been split.
  void read_row() {
    spelled_cells.clear();
    label = table.label(cells, respelled_label);
    read_inputs();
  }

  void warn_of_what_was_passed_over() {
    const Records& records = table.records();
    if (const Occurrences rows = std::exchange(empty_rows, {}); rows.count > 0 && !inputs.empty()) {
      warn(fmt::format("{}: this row has no values and is passed over{}",
                       records.place(rows.first_line),
                       rows.count > 1 ? fmt::format(", as are {} more", rows.count - 1) : ""));
    }
    for (std::size_t i = 0; i < inputs.size() && !has_warned_of_words; ++i) {
      const Occurrences& words = inputs[i].words;
      if (words.count == 0) continue;
      warn(fmt::format(
          "{}: {} in column {} is read as missing, as words were in training ({} in all)",
          records.place(words.first_line), shown(words.first_cell),
          shown(inputs[i].reader.input().name), words.count));
    }
    has_warned_of_words = true;
  }

  std::uint64_t checksum_of(const Record& row, std::uint64_t so_far) const {
    std::string store;
    const std::string_view text = table.records().text_of(row, store);
    return crc32_z(so_far, reinterpret_cast<const Bytef*>(text.data()), text.size());
  }

  /// Moves to the next record, and adds it to the digest if that is kept.
  bool next_record() {
    if (!table.records().next(record)) return false;
    if (read.first_record == 0) read.first_record = checksum_of(record, 1);
    if (record.line >= read.digest_from) read.digest = checksum_of(record, read.digest);
    read.line = table.records().line();
    return true;
  }

  TableReader table;
  ReaderPosition read{.digest_from = UINT64_MAX};
  /// The inputs of all selections, one after another.
  std::vector<Input> inputs;
  std::vector<std::size_t> selection_starts;
  bool keeps_empty_rows = false;
  /// Those that were passed over.
  Occurrences empty_rows;
  bool has_warned_of_words = false;

  Record record;
  Cells cells;
  std::vector<double> values;
  std::vector<const char*> texts;
  std::string_view label;
  std::string respelled_label;
  /// The texts that RowReader::cell() has made of the row's typed cells.
  std::deque<std::string> spelled_cells;
  double row_weight = 1;
  bool no_inputs = true;
};

}  // namespace moot
